//! The parts of the standard's objects that are read. Those that a result holds can also be packed.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::import::json::JsonString;

type Text<'a> = Option<JsonString<'a>>;

/// The standard writes -1 for no index.
pub type Index = Option<i64>;

pub fn at<Item>(items: &[Item], index: Index) -> Option<&Item> {
    items.get(usize::try_from(index?).ok()?)
}

macro_rules! objects {
    ($($name:ident { $($field:ident: $kind:ty),+ $(,)? })+) => {$(
        #[derive(Default, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"), expecting = "an object")]
        pub struct $name<'a> {
            $(pub $field: $kind,)+
        }
    )+};
}

objects! {
    SarifResult {
        rule_id: Text<'a>,
        rule_index: Index,
        rule: Option<Reference<'a>>,
        kind: Text<'a>,
        level: Text<'a>,
        message: Option<Message<'a>>,
        locations: Option<Vec<Location<'a>>>,
        analysis_target: Option<ArtifactLocation<'a>>,
        related_locations: Option<Vec<Location<'a>>>,
        code_flows: Option<Vec<CodeFlow<'a>>>,
        stacks: Option<Vec<Stack<'a>>>,
        suppressions: Option<Vec<Suppression<'a>>>,
        baseline_state: Text<'a>,
        provenance: Option<Provenance>,
    }
    Reference { id: Text<'a>, index: Index, guid: Text<'a>, tool_component: Option<ComponentReference<'a>> }
    ComponentReference { name: Text<'a>, index: Index, guid: Text<'a> }
    Message { text: Text<'a>, markdown: Text<'a>, id: Text<'a>, arguments: Option<Vec<JsonString<'a>>> }
    Location {
        physical_location: Option<PhysicalLocation<'a>>,
        logical_locations: Option<Vec<LogicalLocation<'a>>>,
        message: Option<Message<'a>>,
    }
    PhysicalLocation { artifact_location: Option<ArtifactLocation<'a>>, region: Option<Region<'a>> }
    ArtifactLocation { uri: Text<'a>, uri_base_id: Text<'a>, index: Index }
    Artifact { location: Option<ArtifactLocation<'a>> }
    Region {
        start_line: Option<i64>,
        start_column: Option<i64>,
        snippet: Option<Snippet<'a>>,
        message: Option<Message<'a>>,
    }
    Snippet { text: Text<'a> }
    LogicalLocation { name: Text<'a>, fully_qualified_name: Text<'a>, kind: Text<'a>, index: Index }
    CodeFlow { message: Option<Message<'a>>, thread_flows: Vec<ThreadFlow<'a>> }
    ThreadFlow { locations: Vec<Step<'a>> }
    Stack { message: Option<Message<'a>>, frames: Vec<Step<'a>> }
    Step { location: Option<Location<'a>>, index: Index }
    Suppression { kind: Text<'a>, status: Text<'a>, justification: Text<'a> }

    Tool { driver: Component<'a>, extensions: Vec<Component<'a>> }
    Component {
        name: Text<'a>,
        guid: Text<'a>,
        rules: Option<Vec<Rule<'a>>>,
        global_message_strings: HashMap<String, Message<'a>>,
    }
    Rule {
        id: Text<'a>,
        guid: Text<'a>,
        default_configuration: Configuration<'a>,
        message_strings: HashMap<String, Message<'a>>,
        short_description: Option<Message<'a>>,
    }
    Configuration { level: Text<'a> }
    Invocation {
        execution_successful: Option<bool>,
        rule_configuration_overrides: Vec<Override<'a>>,
        tool_execution_notifications: Vec<Notification<'a>>,
    }
    Override { descriptor: Reference<'a>, configuration: Configuration<'a> }
    Notification { level: Text<'a>, message: Message<'a> }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Provenance {
    pub invocation_index: Index,
}
