//! Makes scripts and style sheets smaller, by leaving out only what cannot matter.

/// Drops indentation, empty lines, and the lines that are only a comment. From a string that runs
/// over the end of its line, the rest is kept as it is, since white space may be part of it.
pub fn squeeze(source: &str) -> String {
    let mut kept = Vec::new();
    let mut lines = source.lines();
    for line in lines.by_ref() {
        let code = line.trim();
        if code.is_empty() || is_comment(code) {
            continue;
        }
        if may_leave_string_open(code) {
            kept.push(line.trim_start());
            break;
        }
        kept.push(code);
    }
    kept.extend(lines);
    kept.join("\n")
}

fn is_comment(line: &str) -> bool {
    let ends_with_first_comment = line.find("*/").is_some_and(|end| end + 2 == line.len());
    line.starts_with("//") || line.starts_with("/*") && ends_with_first_comment
}

/// It errs towards yes, which only costs bytes.
fn may_leave_string_open(line: &str) -> bool {
    let backticks = line.matches('`').count();
    let has_nested_template = line
        .split('`')
        .skip(1)
        .step_by(2)
        .any(|template| template.matches('{').count() != template.matches('}').count());
    backticks % 2 == 1 || has_nested_template || line.contains("\\`") || line.ends_with('\\')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indentation_and_comments_go() {
        let source = "// A `comment.\nif (a) {\n  /* Another. */\n\n  b(`${c} d`);\n}\n";
        assert_eq!(squeeze(source), "if (a) {\nb(`${c} d`);\n}");
    }

    #[test]
    fn code_between_two_comments_stays() {
        assert_eq!(squeeze("  /* a */ b(); /* c */"), "/* a */ b(); /* c */");
    }

    #[test]
    fn a_string_of_several_lines_is_kept_whole() {
        for string in [
            "`a  \n\n  // b\n  c`",
            "`${a ? `b  \n\n  // c\n` : d}`",
            "`a\\`\n\n  // b\n`",
            "'a\\\n  // b'",
        ] {
            assert_eq!(squeeze(&format!("  f({string});")), format!("f({string});"));
        }
    }
}
