//! Tells whether gadget files differ only in their wording.
//!
//! A checkpoint holds the texts of its files, built-in ones too. Their wording changes from one
//! release to the next, and no saved work depends on it.

use std::path::Path;

use serde_json::Value;

use super::{Source, Table};

/// Whether two checkpoints' texts agree in all but comments, spacing and the keys that only
/// describe. Each holds the texts of files, one after another.
pub(crate) fn same_but_for_wording(one: &str, other: &str) -> bool {
    one == other || meanings(one) == meanings(other)
}

fn meanings(texts: &str) -> Vec<String> {
    let joined = format!("\n{texts}");
    joined.split("\nformat = 1\n").map(meaning).collect()
}

/// The values of a file. A text that is not TOML stands for itself.
fn meaning(text: &str) -> String {
    let Ok(file) = Table::parse(&Source::new(Path::new(""), text)) else { return text.into() };
    let mut values = file.to_json_without(&["name", "source", "origin", "labels"]);
    let claims = values.get_mut("claim").and_then(Value::as_array_mut);
    for claim in claims.into_iter().flatten().filter_map(Value::as_object_mut) {
        claim.retain(|key, _| key != "says" && key != "why");
    }
    Value::from(values).to_string()
}

#[cfg(test)]
mod tests {
    use super::same_but_for_wording;

    #[test]
    fn wording_may_differ_and_nothing_else() {
        let file =
            "format = 1\nname = 'x'\nboard = '''\n# .\n'''\n[[claim]]\nsays = 'y'\nsolutions = 1\n";
        for (old, new, is_same) in [
            ("format", "# A comment.\nformat", true),
            ("'x'", "'z'", true),
            ("name =", "labels = { a = '$a$' }\nname =", true),
            ("says = 'y'", "says = 'z'\nwhy = 'z'", true),
            ("# .", "# #", false),
            ("solutions = 1", "solutions = 2", false),
        ] {
            let (before, after) = ([file, file], [file, &file.replace(old, new)]);
            assert_eq!(same_but_for_wording(&before.join("\n"), &after.join("\n")), is_same);
        }
    }
}
