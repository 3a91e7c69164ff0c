//! A profile is refused with a message, or else it can read a form.

#![no_main]

use affiant_declarations::{Profile, Settings};
use libfuzzer_sys::fuzz_target;

const FORM: &str = "Declaration of interests\nName: Ada Quill\n\n1. Shares\nShares in Tarn Water plc, worth £900.\n\n\
                    2. Directorships\nNone.\n\n3. Outside employment\n";

fuzz_target!(|toml: &str| {
    match Profile::from_toml(toml) {
        Ok(profile) => {
            let mut settings = Settings::default();
            settings.profile = Some(profile);
            affiant_fuzz::check("form.txt", FORM.as_bytes(), &settings);
        }
        Err(error) => assert!(!error.message().is_empty()),
    }
});
