//! Any text at all is analysed without a panic, and every span that comes back is sound.

use refsift::syntax::{Language, Scratch, colour, shape};

use super::checks::{analyse_with_facts, file_labels, fragment_labels, words};

const PIECES: &str = "x x x x a T M M( ( ( ) ) [ ] { } , ; : :: . -> => = += ++ * & && ! ~ ? < > @ # ## ... / \
    /* */ // \" ' ` \"\"\" ${ \\ f\" $\" R\" r#\" 1 é \u{a0} \u{2014} \u{feff} \u{1f600} int const static \
    extern typedef struct enum \
    class namespace template operator if for else case goto sizeof typeof asm fn func function def lambda \
    let var type in mut async return #define #define\tM(a,...) #if #if\t0 #else #endif #include";

const PATHS: [&str; 11] = [
    "a.c", "a.cc", "a.java", "a.cs", "a.go", "a.rs", "a.js", "a.py", "a.S", "a.sh", "a.txt",
];

fn exercise(path: &str, text: &str, random: &mut fastrand::Rng) {
    let language = Language::of_path(Some(path));
    let (outline, facts) = analyse_with_facts(&[(path, text)]);
    for found in facts.declarations(text) {
        let spans = [
            Some(found.name),
            Some(found.extent),
            found.written_type,
            found.owner,
            found.in_view,
        ];
        assert!(
            spans
                .into_iter()
                .flatten()
                .all(|span| text.get(span).is_some_and(|text| !text.is_empty()))
        );
    }
    file_labels(text, &outline);
    for span in outline.names(text) {
        assert!(!text[span.clone()].is_empty());
        let scope = outline.scope_at(span.start);
        assert!(scope.is_none_or(|name| text.get(name).is_some()));
        outline.label(text, span, &mut Scratch::default());
    }
    assert!(
        outline
            .definitions(text)
            .all(|found| text.get(found.extent).is_some())
    );

    let mut ends = [0; 2].map(|_| text.floor_char_boundary(random.usize(..=text.len())));
    ends.sort_unstable();
    let any_span = std::iter::once(ends[0]..ends[1]).collect();
    for hits in [words(text, "x"), any_span] {
        fragment_labels(text, language, &hits);
        shape(text, &hits, &mut String::new());
    }
    let mut coloured = 0;
    for (span, _) in colour(text, language, None) {
        assert!(coloured <= span.start && text.get(span.clone()).is_some());
        coloured = span.end;
    }
}

#[test]
fn token_soup() {
    let pieces: Vec<&str> = PIECES.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40_000 {
        let text: String = (0..random.usize(..24))
            .flat_map(|_| {
                [
                    pieces[random.usize(..pieces.len())],
                    ["", " ", " ", "\n"][random.usize(..4)],
                ]
            })
            .collect();
        let path = PATHS[random.usize(..PATHS.len())];
        let outcome = std::panic::catch_unwind(|| exercise(path, &text, &mut random.clone()));
        assert!(outcome.is_ok(), "{path}: {text:?}");
    }
}

/// These would overflow the stack if anything recursed on its input.
#[test]
fn deep_nesting_and_long_chains() {
    for piece in [
        "(",
        "{",
        "x(",
        "x.",
        "*",
        "x<",
        "struct {",
        "#if A\n{\n#else\n",
        "(int)",
        "\u{2500} ",
        "x(typeof)",
        "x ##else ",
        "def x():\n ",
    ] {
        for path in PATHS {
            exercise(
                path,
                &(piece.repeat(3000) + "x"),
                &mut fastrand::Rng::with_seed(1),
            );
        }
    }
}
