//! The JSON Schema of gadget files and kits, made from the keys that the readers accept.

use serde_json::{Map, Value, json};

use crate::claims;
use crate::format::{FORMAT, Header, Key, ValueKind, rule_file};
use crate::games::rule_kinds::KINDS;
use crate::games::{self, GAMES, Game, GameKind};
use crate::model::sketch::DEFAULT_OPTIONS;
use crate::reduce::kit;

pub(crate) fn schema() -> String {
    let mut common = properties(&[Header::KEYS, &[DEFAULT_OPTIONS]].concat());
    common["format"]["const"] = FORMAT.into();
    common["game"]["examples"] = games::names().collect();
    let mut definitions = Map::new();
    let described = || GAMES.iter().copied().chain(KINDS.iter().map(|kind| &kind.game));
    for game in described() {
        let (name, claim) = claim(game.kind);
        let mut own = record(&game.syntax.keys.concat());
        for key in common.keys() {
            own["properties"][key] = true.into();
        }
        own["properties"]["claim"] = json!({ "items": reference(name) });
        if own["properties"].get("agent_ports").is_some() {
            let either = [name, self::claim(GameKind::Motion).0].map(reference);
            own["properties"]["claim"] = json!({ "items": { "anyOf": either } });
        }
        definitions.insert(game.name.into(), own);
        definitions.insert(name.into(), claim);
    }
    for name in rule_file::names() {
        let (kind, _) = Game::named(name).expect("the built-in rule files are well formed");
        definitions.insert(name.into(), reference(kind.name));
    }
    definitions.insert("kit".into(), record(&kit::keys()));
    // A validator gives precise errors under `if`, but Taplo completes keys only under `anyOf`. The
    // last alternative there accepts everything, so that no error is reported twice. Taplo also
    // ignores `properties` that stand beside `allOf`, so that is nested under `then`.
    let checked = |game: &str| {
        let is_game = json!({ "properties": { "game": { "const": game } }, "required": ["game"] });
        json!({ "if": is_game, "then": reference(game) })
    };
    let is_kit = json!({ "properties": { "kind": { "const": "kit" } }, "required": ["kind"] });
    let kit = json!({ "if": is_kit, "then": reference("kit"), "else": { "required": ["game"] } });
    let completed = described().map(|game| game.name).chain(["kit"]).map(reference);
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A gadget file of explore",
        "type": "object",
        "required": ["format"],
        "properties": common,
        "if": true,
        "then": { "allOf": games::names().map(checked).chain([kit]).collect::<Value>() },
        "anyOf": completed.chain([json!({})]).collect::<Value>(),
        "definitions": definitions,
    });
    format!("{schema:#}\n")
}

/// The name and the definition of a claim in the games of one kind.
fn claim(kind: GameKind) -> (&'static str, Value) {
    let (name, kinds) = match kind {
        GameKind::Moves => ("moves-claim", claims::moves::KINDS),
        GameKind::ConstraintPuzzle => ("profiles-claim", claims::tables::KINDS),
        GameKind::Motion => ("motion-claim", claims::motion::KINDS),
        GameKind::TwoPlayer => ("outcomes-claim", claims::outcomes::KINDS),
    };
    (name, list_item(&claims::keys::all(kinds)))
}

fn reference(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

/// A table that has no other keys than these.
fn record(keys: &[Key]) -> Value {
    json!({ "properties": properties(keys), "additionalProperties": false })
}

/// A table in a list of tables. Once a key is half typed, Taplo descends into `items` twice, so the
/// keys are repeated there. A validator ignores `items` in a table.
fn list_item(keys: &[Key]) -> Value {
    let mut item = record(keys);
    item["items"] = record(keys);
    item
}

fn properties(keys: &[Key]) -> Map<String, Value> {
    keys.iter().map(|key| (key.name.to_owned(), property(key))).collect()
}

fn property(key: &Key) -> Value {
    let mut property = match key.value {
        ValueKind::Any => json!({}),
        ValueKind::Text => json!({ "type": "string" }),
        ValueKind::Integer => json!({ "type": "integer" }),
        ValueKind::Boolean => json!({ "type": "boolean" }),
        ValueKind::List => json!({ "type": "array" }),
        ValueKind::Table => json!({ "type": "object" }),
        // Keywords may be spelt loosely, so an `enum` would refuse good files.
        ValueKind::Keyword(examples) => json!({ "examples": examples }),
        ValueKind::Record(keys) => record(&keys.concat()),
        ValueKind::Records(keys) => json!({ "items": list_item(&keys.concat()) }),
        ValueKind::NamedRecords(keys) => {
            json!({ "type": "object", "additionalProperties": record(&keys.concat()) })
        }
    };
    property["description"] = key.description.into();
    property
}
