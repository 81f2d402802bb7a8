//! A few quiet notes, made on the spot.

use js_sys::Reflect;
use sycamore::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AudioContext, OscillatorType};

use super::{now_ms, on_gesture, when_settled};

const VOLUME: f32 = 0.07;
const NOTE_SECONDS: f64 = 0.11;
/// A cue that has had to wait longer than this for the browser's consent is dropped.
const STALE_MS: f64 = 1000.0;
/// The property of the window that holds the audio context, so that the next module finds it
/// unlocked.
const SHARED_CONTEXT: &str = "audioContext";

#[derive(Clone, Copy)]
pub enum Cue {
    Line,
    Capture,
    Win,
    End,
}

/// The page's loudspeaker.
#[derive(Clone, Copy)]
pub struct Sound;

impl Sound {
    pub fn new() -> Self {
        Self
    }

    /// WebKit starts audio only during a gesture, but most cues are the server's doing and come
    /// later. So for as long as the current scope lives, each gesture starts it, if sound is
    /// `wanted`.
    pub fn unlock_on_gestures(self, wanted: impl Fn() -> bool + Clone + 'static) {
        on_gesture(move || {
            if wanted() {
                resume(|_| ());
            }
        });
    }

    /// Plays a cue now or not at all.
    pub fn play(self, cue: Cue) {
        let pitches: &'static [f32] = match cue {
            Cue::Line => &[330.0],
            Cue::Capture => &[523.0, 784.0],
            Cue::Win => &[523.0, 659.0, 784.0, 1047.0],
            Cue::End => &[440.0, 349.0],
        };
        let asked_ms = now_ms();
        resume(move |audio| {
            if now_ms() - asked_ms < STALE_MS {
                notes(audio, pitches).ok();
            }
        });
    }
}

/// Starts the tab's audio context, and calls `then` once it runs.
fn resume(then: impl FnOnce(&AudioContext) + 'static) {
    if let Ok(audio) = context()
        && let Ok(resumed) = audio.resume()
    {
        let run = move |outcome: Option<JsValue>| {
            if outcome.is_some() {
                then(&audio);
            }
        };
        when_settled(resumed.into(), Box::new(run));
    }
}

fn context() -> Result<AudioContext, JsValue> {
    let shared = Reflect::get(&window(), &SHARED_CONTEXT.into())?;
    if shared.is_truthy() {
        return Ok(shared.unchecked_into());
    }
    let audio = AudioContext::new()?;
    Reflect::set(&window(), &SHARED_CONTEXT.into(), &audio)?;
    Ok(audio)
}

fn notes(audio: &AudioContext, pitches: &[f32]) -> Result<(), JsValue> {
    let mut start = audio.current_time();
    for &pitch in pitches {
        let (tone, fade) = (audio.create_oscillator()?, audio.create_gain()?);
        tone.set_type(OscillatorType::Triangle);
        tone.frequency().set_value(pitch);
        fade.gain()
            .set_value_at_time(VOLUME, start)?
            .exponential_ramp_to_value_at_time(0.001, start + 2.0 * NOTE_SECONDS)?;
        tone.connect_with_audio_node(&fade)?
            .connect_with_audio_node(&audio.destination())?;
        tone.start_with_when(start)?;
        tone.stop_with_when(start + 2.0 * NOTE_SECONDS)?;
        start += NOTE_SECONDS;
    }
    Ok(())
}
