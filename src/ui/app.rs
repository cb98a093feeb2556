//! The root component: it holds the state, and carries out the effects of changing it.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::address_bar::AddressBar;
use super::bridge::Bridge;
use super::commands::Commands;
use super::{browser, intake, preferences, saving, shell, trees};
use crate::page::{Action, Effect, FileHandle, Shift, Start, State, Target, update};
use crate::protocol::{CANCELLED, Notice, Request};
use crate::site;

pub struct App {
    state: State,
    commands: Commands,
    address_bar: AddressBar,
    /// Runs while the page waits for the engine.
    pulse: Option<Interval>,
    would_lose_work: Rc<Cell<bool>>,
    showed_results: bool,
    _listeners: Vec<EventListener>,
}

pub fn run() {
    std::panic::set_hook(Box::new(|panic| {
        browser::show_last_words(&panic.to_string())
    }));
    yew::Renderer::<App>::new().render();
}

impl Component for App {
    type Message = Action;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let act = context.link().callback(|action| action);
        let on_crash = act.reform(Action::Crashed);
        let bridge = Bridge::new(act.reform(Action::Replies), on_crash);
        let commands = Commands { act, bridge };
        let updated = commands.clone();
        site::on_update(move || updated.emit(Action::UpdateReady(true)));
        let warned = commands.clone();
        site::on_engine_out_of_reach(move |problem| warned.emit(Notice::Problem(problem)));
        let warned = commands.clone();
        spawn_local(async move {
            if let Err(problem) = site::published().await {
                warned.emit(Notice::Problem(problem));
            }
        });
        context.link().send_future(async {
            match site::seeds().await {
                Ok(seeds) => Action::Start(Start {
                    seeds,
                    report: site::embedded_report(),
                    fragment: browser::fragment(),
                }),
                Err(problem) => Notice::Problem(problem).into(),
            }
        });
        trees::list(&commands);
        let (state, effects) = State::new(preferences::load());
        let would_lose_work = Rc::<Cell<bool>>::default();
        let mut app = Self {
            state,
            _listeners: shell::listen(&commands, would_lose_work.clone()),
            commands,
            address_bar: AddressBar::default(),
            pulse: None,
            showed_results: true,
            would_lose_work,
        };
        app.carry_out(effects);
        app
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        // A request changes nothing that is drawn until it is answered, but an edit ends a choice.
        let needs_drawing = match &action {
            Action::Send(Request::Review(_)) => !self.state.notices.is_empty(),
            Action::Send(_) | Action::Shift(Shift::Reading(..) | Shift::Scrolled(_)) => false,
            _ => true,
        };
        let effects = update(&mut self.state, action);
        self.would_lose_work.set(self.state.would_lose_work());
        self.carry_out(effects);
        self.feel_pulse();
        needs_drawing
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html! {
            <ContextProvider<Commands> context={self.commands.clone()}>
                { shell::frame(&self.state, &self.commands) }
            </ContextProvider<Commands>>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, is_first: bool) {
        let mut names: Vec<_> = self.state.shown().iter().map(|it| it.caption()).collect();
        names.push("refsift".to_owned());
        browser::set_title(&names.join(" · "));
        // The results may have given way to the source, and taken the focus with them.
        let shows_results = self.state.shows_results();
        if is_first
            || (std::mem::replace(&mut self.showed_results, shows_results) && !shows_results)
        {
            browser::regain_focus();
        }
    }
}

impl App {
    fn feel_pulse(&mut self) {
        if !self.state.is_waiting() {
            self.pulse = None;
        } else if self.pulse.is_none() {
            let commands = self.commands.clone();
            self.pulse = Some(Interval::new(1000, move || {
                if !site::is_fetching_engine() {
                    commands.emit(Action::Tick);
                }
            }));
        }
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        // Writing the address takes milliseconds, in which the engine can be at work.
        let is_of_address = |effect: &Effect| {
            matches!(
                effect,
                Effect::SetAddress { .. } | Effect::SetAddressOnceAtRest(_) | Effect::LeaveAddress
            )
        };
        let (later, first): (Vec<_>, Vec<_>) = effects.into_iter().partition(is_of_address);
        for effect in first.into_iter().chain(later) {
            self.carry_out_one(effect);
        }
    }

    fn carry_out_one(&mut self, effect: Effect) {
        let commands = self.commands.clone();
        match effect {
            Effect::Send(request) => commands.bridge.send(&request, &[]),
            Effect::SendParcel(parcel) => commands.bridge.send_parcel(parcel),
            Effect::StartWorker => commands.bridge.restart(),
            Effect::StopWorker => commands.bridge.stop(),
            Effect::SetAddress {
                fragment,
                is_new_step,
            } => self.address_bar.set(fragment, is_new_step),
            Effect::SetAddressOnceAtRest(fragment) => self.address_bar.set_once_at_rest(fragment),
            Effect::LeaveAddress => self.address_bar.leave(),
            Effect::Focus(target) => {
                let id = match target {
                    Target::Results => browser::RESULTS,
                    Target::Search => browser::SEARCH,
                    Target::Note => browser::NOTE,
                    Target::Files => browser::FILES,
                };
                // Focusing a search box selects its text, so the next key would erase what is half typed.
                if !browser::has_focus(id) {
                    browser::focus_soon(id);
                }
            }
            Effect::CloseDialog => browser::close_dialog(),
            Effect::PickFolder => intake::pick_folder(&commands),
            Effect::FetchSeed(name, origin) => spawn_local(async move {
                let file = site::seed(&name).await.map(FileHandle::new);
                commands.emit(Action::Fetched(name, origin, file));
            }),
            Effect::Save(what) => {
                let (view, workspace) = (self.state.view.clone(), self.state.workspace.clone());
                spawn_local(async move {
                    if let Err(problem) = saving::save(&commands, what, view, &workspace).await
                        && problem != CANCELLED
                    {
                        commands.emit(Notice::Problem(problem));
                    }
                });
            }
            Effect::DismissLater(id, milliseconds) => {
                Timeout::new(milliseconds, move || commands.emit(Action::Dismiss(id))).forget();
            }
            Effect::StorePreferences => preferences::store(&self.state.preferences),
            Effect::StoreLastView(fragment) => preferences::store_last_view(fragment.as_deref()),
            Effect::RememberFolder(name, handle) => trees::remember_folder(name, handle, &commands),
            Effect::KeepTree(name) => trees::keep(name, &commands),
            Effect::ForgetTree(name) => trees::forget(Some(name), &commands),
            Effect::Reopen { name, is_asked } => trees::reopen(name, is_asked, &commands),
            Effect::Reread(handle, earlier) => intake::reread(handle, earlier, &commands),
            Effect::AskToPersist => browser::ask_to_persist(),
            Effect::ConfirmClosing(key) => {
                let risk =
                    "This listing has marks that would be lost: it is neither kept nor saved.";
                if browser::confirm(&format!("{risk} Close it anyway?")) {
                    commands.emit(Action::CloseAnyway(key));
                }
            }
        }
    }
}
