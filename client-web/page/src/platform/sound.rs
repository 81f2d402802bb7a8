//! A few quiet notes, made on the spot.

use wasm_bindgen::JsValue;
use web_sys::{AudioContext, OscillatorType};

use super::{now_ms, on_gesture, when_settled};

const VOLUME: f32 = 0.07;
const NOTE_SECONDS: f64 = 0.11;
/// A cue that has had to wait longer than this for the browser's consent is dropped.
const STALE_MS: f64 = 1000.0;

thread_local! {
    /// Made at the first gesture or cue, so that a page with its sound off has none.
    static CONTEXT: Option<AudioContext> = AudioContext::new().ok();
}

/// What a sound says has happened.
#[derive(Clone, Copy)]
pub enum Cue {
    Line,
    Capture,
    Win,
    End,
}

/// WebKit starts audio only during a gesture, but most cues are the server's doing and come
/// later. So for as long as the current scope lives, each gesture starts it, if sound is
/// `wanted`.
pub fn unlock_on_gestures(wanted: impl Fn() -> bool + Clone + 'static) {
    on_gesture(move || {
        if wanted() {
            resume(|_| ());
        }
    });
}

/// Plays a cue now or not at all.
pub fn play(cue: Cue) {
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

/// Starts the tab's audio context, and calls `then` once it runs.
fn resume(then: impl FnOnce(&AudioContext) + 'static) {
    if let Some(audio) = CONTEXT.with(Clone::clone)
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
