//! Types, as far as they lead to a record. Any other type is none at all.

use std::rc::Rc;
use std::sync::Arc;

use super::declared::Record;
use super::macros::UNKNOWN;
use super::written::{Layer, Layers};

#[derive(Clone, Debug)]
pub enum Core {
    Tag(Arc<str>),
    Body(Arc<Record>),
}

#[derive(Clone, Debug)]
pub struct Type {
    pub core: Core,
    pub layers: Layers,
    /// For a template such as `vector<T>` or `unique_ptr<T>`, what it holds.
    pub element: Option<Rc<Types>>,
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        (self.layers, &self.element) == (other.layers, &other.element)
            && match (&self.core, &other.core) {
                (Core::Tag(one), Core::Tag(other)) => one == other,
                (Core::Body(one), Core::Body(other)) => Arc::ptr_eq(one, other),
                _ => false,
            }
    }
}

impl Type {
    pub fn tag(&self) -> &Arc<str> {
        match &self.core {
            Core::Tag(tag) => tag,
            Core::Body(record) => &record.name,
        }
    }

    pub fn elements(&self) -> Types {
        self.element.as_deref().cloned().unwrap_or_default()
    }
}

/// One for each configuration that gives another.
pub type Types = Vec<Type>;

pub fn of_core(core: Core) -> Types {
    vec![Type {
        core,
        layers: Layers::default(),
        element: None,
    }]
}

pub fn of_tag(tag: Arc<str>) -> Types {
    if tag.contains(UNKNOWN) {
        Types::new()
    } else {
        of_core(Core::Tag(tag))
    }
}

pub fn unite(all: &mut Types, more: Types) {
    for one in more {
        if !all.contains(&one) {
            all.push(one);
        }
    }
}

pub fn with_layers(mut types: Types, change: impl Fn(Layers) -> Option<Layers>) -> Types {
    types.retain_mut(|one| {
        change(one.layers)
            .map(|layers| one.layers = layers)
            .is_some()
    });
    types
}

pub fn addressed(types: Types) -> Types {
    with_layers(types, |layers| Some(layers.under(Layer::Pointer)))
}

/// `*p` and `p[i]`. A function stays what it is, and a template gives what it holds.
pub fn dereferenced(types: Types) -> Types {
    let mut all = Types::new();
    for mut one in types {
        match one.layers.top() {
            None => unite(&mut all, one.elements()),
            Some(Layer::Function) => all.push(one),
            Some(Layer::Pointer | Layer::Array) => {
                one.layers = one.layers.without_top();
                all.push(one);
            }
        }
    }
    all
}

pub fn called(types: Types) -> Types {
    with_layers(dereferenced(types), |layers| {
        (layers.top()? == Layer::Function).then(|| layers.without_top())
    })
}
