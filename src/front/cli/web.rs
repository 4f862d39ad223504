//! `aplomb --web`: the session is in a browser, and this terminal only starts and ends it.

use std::sync::Arc;
use std::thread::{sleep, spawn};

use super::super::web::engine::Engine;
use super::super::web::server::Server;
use super::native::Native;
use super::options::Options;

use super::{BAD_CALL, files, guard, output, recovery, signals, watchdog};
use aplomb::{Interrupt, Status};

/// It is the same from run to run, since a browser keeps a page's history under its port.
const USUAL_PORT: u16 = 4275;

/// The exit status after Ctrl-C, as a shell would report it.
const INTERRUPTED: u8 = 130;

/// Gives the exit status.
pub fn run(options: &Options) -> u8 {
    let listening = match options.port {
        Some(port) => Server::listen(port),
        None => Server::listen(USUAL_PORT).or_else(|_| Server::listen(0)),
    };
    let (server, connection) = match listening {
        Ok(both) => both,
        Err(why) => {
            output::message(&format!(
                "aplomb: cannot listen on that port: {why}. --port 0 takes any that is free.\n"
            ));
            return BAD_CALL;
        }
    };
    let machine = Native::without_terminal(options);
    let mut engine = Engine::new(machine, connection, false);
    super::set_up(&mut engine.session, options);
    let interrupt = engine.session.interrupt();
    watch_for_the_end(server.clone(), interrupt.clone());
    // What goes wrong before there is a page is told here.
    if let Err(error) = super::load_first_workspace(&mut engine.session, options) {
        output::message(&format!("{error}\n"));
        return if super::is_missing(&error) { BAD_CALL } else { 1 };
    }
    server.start(interrupt);

    let folder = if options.sandbox { None } else { files::state_folder() };
    output::show(&format!("{}\n", server.address()));
    output::message("aplomb is at that address until you press Ctrl-C here, or type )off there.\n");
    output::message(&folder.as_deref().map(recovery::news).unwrap_or_default());
    if options.opens_browser && open::that_detached(server.address()).is_err() {
        output::message("No browser could be opened. Copy the address into one.\n");
    }

    let code = loop {
        let status = serve(&mut engine);
        if let Some(code) = signals::ending() {
            guard::run(&mut engine.session, |session| recovery::save(session, folder.as_deref()));
            break code;
        } else if let Status::Off(code) = status {
            break code;
        }
    };
    server.end(match watchdog::is_overdue() {
        true => "TIMEOUT: the time limit was reached, so aplomb has ended.",
        false => "aplomb has ended. You can close this page.",
    });
    watchdog::report();
    // The page is waiting for events, and needs a moment to be given that one.
    sleep(4 * signals::NUDGE);
    std::mem::forget(engine);
    code
}

fn serve(engine: &mut Engine) -> Status {
    let served = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| engine.serve()));
    served.unwrap_or_else(|_| {
        engine.session.recover();
        engine.recover();
        Status::Failed
    })
}

/// Ctrl-C in the terminal ends the run, as a hang-up does. Stop on the page is for a computation.
fn watch_for_the_end(server: Arc<Server>, session: Interrupt) {
    let ctrl_c = Interrupt::default();
    signals::catch_interrupts(&ctrl_c);
    signals::catch_endings(session.clone());
    spawn(move || {
        loop {
            sleep(signals::NUDGE);
            if ctrl_c.is_raised() {
                signals::begin_ending(INTERRUPTED);
            }
            if signals::ending().is_some() {
                session.raise();
                server.wake_engine();
            }
        }
    });
}
