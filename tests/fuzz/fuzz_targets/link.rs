//! Any fragment gives a view whose own fragment is stable, and any payload unpacks or is refused.
#![no_main]

use refsift::export::share::{self, MAX_CONTENT_BYTES};
use refsift::view_state::View;

fn check_payload(payload: &str) {
    if let Ok(content) = share::unpack(payload) {
        assert!((1..=MAX_CONTENT_BYTES).contains(&content.len()));
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let view = View::from_fragment(text);
    let fragment = view.to_fragment();
    assert_eq!(View::from_fragment(&fragment).to_fragment(), fragment);
    check_payload(view.shared.as_deref().unwrap_or(text));

    // Random text seldom passes zlib's checksum, so the text is also packed, and then cut short.
    let Ok(payload) = share::pack(text.as_bytes()) else {
        return;
    };
    if !text.is_empty() {
        assert_eq!(share::unpack(&payload).as_deref(), Ok(text.as_bytes()));
    }
    assert!(share::unpack(&payload[..payload.len() / 2]).is_err());
});
