//! The labels that lines and files get. Each case shows its source beside what is said of it.

#![cfg(not(target_arch = "wasm32"))]

mod syntax {
    mod accuracy;
    mod checks;
    mod declarations;
    mod facts;
    mod files;
    mod fragments;
    mod languages;
    mod macros;
    mod recovery;
    mod robustness;
    mod seeds;
    mod views;
}
