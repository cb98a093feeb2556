//! The longer parts of `--help`.

pub const OVERVIEW: &str = "\
Examples:
  rg -nw sk_err net | refsift list --filter access:write
  refsift search refs:cqe linux.tar.xz --format quickfix
  refsift diff before.txt after.txt --filter -change:same

Exit status is 0 on success, also with no rows; 1 if --check fails; and 2 on an error.";

pub const FILTER: &str = "\
Filter:
  word \"a phrase\" /regex/   In the row's text. Case matters only if it has a capital
  -term  a OR b  (a b)      Not, or, and
  access:    write, modify, address, call, declare, read or unknown;
             store is any write, also by memcpy, set_bit and their like
  owner:     The type that declares a member, with a tree. Write owner:\"\" for unknown
  call:      Among callers: direct, or possible through a member
  member:    What follows the hit: com.kref in qhp->ep->com.kref
  via:       What leads to it: qhp. Write via:\"\" for a bare name
  callee:    The call that it is an argument of; arg: is its position
  in:        code, comment or string
  func:  tag:  path:  line:10-90
  severity:  Of a finding: error, warning or note
  rule:  tool:  message:    Its rule, its SARIF tool, and any part of its message
  stack:     The title of a frame's stack
  mark:      ok, todo, bug, stale, conflict or none
  verdict:   ok, todo or bug, also where the mark is stale or in conflict
  change:    same, new, changed or gone
  around:    changed, for the same line in a function that changed
  listing:   In the page, which of the listings that are shown together, from 1

  A value is exact unless it has * or ?, but path: matches any part of the path.
  A row stays if the whole filter holds for one of its hits.";

pub const LIST: &str = "\
Examples:
  refsift list hits.txt --filter 'via:qhp access:write'
  git grep -nw ep | refsift list --format jsonl
  refsift list scan.sarif --tree . --marks triage.json --check
  git diff | refsift list --filter 'change:new access:write'
  refsift list audit.json --format markdown > report.md
  rg -nw ep | refsift list --marks audit.json --filter 'mark:none OR mark:stale'
  refsift list hits.txt --filter access:read --set-mark ok --format review > audit.json";

pub const DIFF: &str = "\
In text, a row starts with + if new, - if gone and ~ if changed: f([-old-]{+new+}).

Examples:
  refsift diff before.txt after.txt --filter -change:same
  refsift diff linux-6.1 linux-6.2 --search refs:sk_err --filter access:write
  rg -nw ep | refsift diff audit.json - --filter mark:stale";
