//! A grid of any length that has only the rows in view in the DOM.
//!
//! It is one tab stop, and keeps the focus itself, so rows can come and go beneath it.

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::Function;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use crate::protocol::{ScrollOrder, Viewport};
use crate::view_state::scroll::{Geometry, ROW_HEIGHT};

#[derive(PartialEq, Properties)]
pub struct GridProps {
    pub id: &'static str,
    pub label: &'static str,
    #[prop_or_default]
    pub class: Classes,
    pub total: u32,
    /// The index of the first child.
    pub first: u32,
    pub children: Html,
    /// A row that stays at the top, and its height.
    #[prop_or_default]
    pub head: Option<(Html, u32)>,
    /// The index of the row with the cursor, if it is among the children.
    pub active: Option<u32>,
    #[prop_or_default]
    pub busy: bool,
    pub scroll: ScrollOrder,
    /// Its `width` is in pixels.
    pub on_viewport: Callback<Viewport>,
    pub onkeydown: Callback<KeyboardEvent>,
}

pub fn row_id(grid: &str, index: u32) -> String {
    format!("{grid}-{index}")
}

pub enum Message {
    Scrolled,
    Resized,
    /// By this many pixels of rows.
    Wheeled(f64),
}

#[derive(Default)]
pub struct VirtualGrid {
    node: NodeRef,
    size: (i32, i32),
    /// The top row is the state, and the scrollbar follows: in a long list it is too coarse to lead.
    top: f64,
    offset: f64,
    is_offset_due: bool,
    serial: u32,
    reported: Option<Viewport>,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
    wheel: Option<EventListener>,
}

impl VirtualGrid {
    fn geometry(&self, props: &GridProps) -> Geometry {
        let head = props.head.as_ref().map_or(0, |(_, height)| *height);
        Geometry {
            total: props.total,
            height: (f64::from(self.size.1) - f64::from(head)).max(0.0),
        }
    }

    fn go_to(&mut self, top: f64, props: &GridProps) {
        let geometry = self.geometry(props);
        self.top = top.clamp(0.0, geometry.last_top());
        let offset = geometry.offset_of(self.top).round();
        // Setting it makes the browser lay the page out at once.
        self.is_offset_due |= std::mem::replace(&mut self.offset, offset) != offset;
    }

    fn report(&mut self, props: &GridProps) {
        let rows = (self.geometry(props).height / ROW_HEIGHT) as u32;
        let viewport = Viewport {
            top: self.top.round() as u32,
            rows,
            width: self.size.0 as u32,
            serial: self.serial,
        };
        if self.size.1 > 0 && self.reported.replace(viewport) != Some(viewport) {
            props.on_viewport.emit(viewport);
        }
    }

    /// A wheel's notch would leap over many rows of a scaled list.
    fn take_over_wheel(context: &Context<Self>, element: &Element) -> EventListener {
        let link = context.link().clone();
        EventListener::new_with_options(
            element,
            "wheel",
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                let event: &WheelEvent = event.unchecked_ref();
                if !event.ctrl_key() && event.delta_y() != 0.0 {
                    event.prevent_default();
                    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
                        1.0
                    } else {
                        ROW_HEIGHT
                    };
                    link.send_message(Message::Wheeled(event.delta_y() * unit));
                }
            },
        )
    }
}

impl Component for VirtualGrid {
    type Message = Message;
    type Properties = GridProps;

    fn create(context: &Context<Self>) -> Self {
        let ScrollOrder { serial, top } = context.props().scroll;
        Self {
            serial,
            top: f64::from(top),
            ..Self::default()
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &GridProps) -> bool {
        let props = context.props();
        if props.scroll != old.scroll {
            self.serial = props.scroll.serial;
            self.go_to(f64::from(props.scroll.top), props);
            // Whoever gave the order need not be told that it was obeyed.
            self.reported = self.reported.map(|viewport| Viewport {
                top: props.scroll.top,
                serial: self.serial,
                ..viewport
            });
        } else if props.total != old.total {
            self.go_to(self.top, props);
        }
        if props.label != old.label {
            self.reported = None;
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (props, Some(element)) = (context.props(), self.node.cast::<Element>()) else {
            return false;
        };
        match message {
            Message::Resized => {
                self.size = (element.client_width(), element.client_height());
                self.go_to(self.top, props);
            }
            Message::Wheeled(pixels) => self.go_to(self.top + pixels / ROW_HEIGHT, props),
            Message::Scrolled => {
                let (offset, geometry) = (f64::from(element.scroll_top()), self.geometry(props));
                if (offset - self.offset).abs() <= 1.0 {
                    return false;
                }
                self.offset = offset;
                self.top = geometry.top_at(offset);
                self.report(props);
                return geometry.is_scaled();
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let geometry = self.geometry(props);
        let extent = geometry.content_height() as i32;
        let top = geometry.position(props.first, self.top, self.offset) as i32;
        html! {
            <div
                ref={self.node.clone()} id={props.id} class={classes!("grid", props.class.clone())}
                role="grid" tabindex="0"
                aria-label={props.label} aria-busy={props.busy.to_string()}
                aria-multiselectable={(props.label == "Lines").then_some("true")}
                aria-rowcount={(props.total + u32::from(props.head.is_some())).to_string()}
                aria-activedescendant={props.active.map(|index| row_id(props.id, index))}
                onscroll={context.link().callback(|_| Message::Scrolled)} onkeydown={props.onkeydown.clone()}
            >
                if let Some((head, height)) = &props.head {
                    <div class="head" role="row" aria-rowindex="1" style={format!("height:{height}px")}>
                        { head.clone() }
                    </div>
                }
                <div class="extent" role="presentation" style={format!("height:{extent}px")}>
                    <div role="presentation" style={format!("top:{top}px")}>
                        { props.children.clone() }
                    </div>
                </div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        let Some(element) = self.node.cast::<Element>() else {
            return;
        };
        if is_first {
            let link = context.link().clone();
            let on_resize = Closure::<dyn Fn()>::new(move || link.send_message(Message::Resized));
            self.observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref::<Function>())
                .ok()
                .map(|observer| (observer, on_resize));
            if let Some((observer, _)) = &self.observer {
                observer.observe(&element);
            }
        }
        if std::mem::take(&mut self.is_offset_due) {
            element.set_scroll_top(self.offset as i32);
        }
        let is_scaled = self.geometry(context.props()).is_scaled();
        if is_scaled != self.wheel.is_some() {
            self.wheel = is_scaled.then(|| Self::take_over_wheel(context, &element));
        }
        self.report(context.props());
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some((observer, _)) = &self.observer {
            observer.disconnect();
        }
    }
}
