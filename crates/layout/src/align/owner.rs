//! What an alignment says of one token.

/// Which piece a token is printed in, and whether that piece stands here for a second time.
pub(super) type Owner = Option<(usize, bool)>;
