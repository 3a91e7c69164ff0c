//! What a caller can say about how to read.

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;

use crate::form::KnownForm;
use crate::profile::Profile;

/// How to read.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The profile; with `None` one is recognised from the form.
    pub profile: Option<Profile>,
    /// The forms that a document may be on. Of two that fit it equally, the first is taken.
    pub forms: Vec<KnownForm>,
    /// The order of day and month where the form does not show it.
    pub date_order: Option<DateOrder>,
    /// What a bare `$` means.
    pub dollar: Option<Currency>,
}
