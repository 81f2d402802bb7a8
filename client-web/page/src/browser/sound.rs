//! A few quiet notes, made on the spot.

use sycamore::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{AudioContext, OscillatorType};

const VOLUME: f32 = 0.07;
const NOTE_SECONDS: f64 = 0.11;

#[derive(Clone, Copy)]
pub enum Cue {
    Line,
    Capture,
    Win,
    End,
}

#[derive(Clone, Copy)]
pub struct Sound(Signal<Option<AudioContext>>);

impl Sound {
    pub fn new() -> Self {
        Self(create_signal(None))
    }

    pub fn play(self, cue: Cue) {
        let pitches: &[f32] = match cue {
            Cue::Line => &[330.0],
            Cue::Capture => &[523.0, 784.0],
            Cue::Win => &[523.0, 659.0, 784.0, 1047.0],
            Cue::End => &[440.0, 349.0],
        };
        self.0.update_silent(|audio| {
            *audio = audio.take().or_else(|| AudioContext::new().ok());
            audio.as_ref().and_then(|audio| notes(audio, pitches).ok())
        });
    }
}

fn notes(audio: &AudioContext, pitches: &[f32]) -> Result<(), JsValue> {
    // It starts suspended unless it was made during a tap.
    let _ = audio.resume()?;
    let mut start = audio.current_time();
    for &pitch in pitches {
        let (tone, fade) = (audio.create_oscillator()?, audio.create_gain()?);
        tone.set_type(OscillatorType::Triangle);
        tone.frequency().set_value(pitch);
        fade.gain()
            .set_value_at_time(VOLUME, start)?
            .exponential_ramp_to_value_at_time(0.001, start + 2.0 * NOTE_SECONDS)?;
        tone.connect_with_audio_node(&fade)?.connect_with_audio_node(&audio.destination())?;
        tone.start_with_when(start)?;
        tone.stop_with_when(start + 2.0 * NOTE_SECONDS)?;
        start += NOTE_SECONDS;
    }
    Ok(())
}
