//! Shapes and colours.

use refsift::syntax::{Language, colour};

use super::checks::check_shapes;

#[test]
fn a_shape_keeps_the_way_to_the_hit() {
    check_shapes(
        "ep",
        &[
            ("\tret = send(a, 1, ep->com.id, b);", "_ = f(…, ep->_, …);"),
            (
                "n->m = dev->ops->go(x + 1, ep->tid, 0); /* why */",
                "_ = f(…, ep->_, …);",
            ),
            ("ep = qhp->attr.ep;", "ep = _;"),
            ("if (!ep || a > b)", "if (!ep …)"),
            ("if (a && b && ep->n >= 2) {", "if (… ep->_ cmp _)"),
            ("p = (struct s *)ep->data;", "_ = ep->_;"),
            ("ret = send(ep, 1,", "_ = f(ep, …)"),
            ("struct c4iw_ep *ep = NULL;", "_ *ep = _;"),
            ("put(&qhp->ep->com);", "f(&_->ep->_);"),
            (" * frees the ep", "/* … */"),
            ("log(\"ep %p\", a);", "\"…\""),
        ],
    );
    check_shapes(
        "copy",
        &[(
            "if (copy(&a, b->c, sizeof(a))) {",
            "if (copy(&_, _, sizeof(_)))",
        )],
    );
}

#[test]
fn a_line_is_coloured() {
    let colours = |line: &str, starts_in_comment| {
        let spans = colour(line, Language::C, starts_in_comment).into_iter();
        spans
            .map(|(span, class)| format!("{}:{}", class.word(), &line[span]))
            .collect::<Vec<_>>()
            .join(" | ")
    };
    assert_eq!(
        colours("if (a) f(\"s\", 0x1); // b", None),
        "keyword:if | string:\"s\" | number:0x1 | comment:// b"
    );
    assert_eq!(
        colours("# include <a/if.h>", None),
        "directive:# include | string:<a/if.h>"
    );
    assert_eq!(colours("if */ 1", Some(true)), "comment:if */ | number:1");
    assert_eq!(colours(" * if so", None), "comment: * if so");
    assert_eq!(colours(" * if so", Some(false)), "keyword:if");
}
