use std::fs::File;
use std::io::{BufWriter, Error, Result};
use std::path::Path;

/// A mono file of 16 bits, written a piece at a time.
pub struct Wav(hound::WavWriter<BufWriter<File>>);

fn form(rate: u32) -> hound::WavSpec {
    hound::WavSpec { channels: 1, sample_rate: rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int }
}

impl Wav {
    pub fn create(path: &Path, rate: u32) -> Result<Self> {
        hound::WavWriter::create(path, form(rate)).map(Self).map_err(Error::other)
    }

    /// Only of a file that was written so.
    pub fn read(path: &Path, rate: u32) -> Result<Vec<i16>> {
        let read = || match hound::WavReader::open(path)? {
            reader if reader.spec() == form(rate) => reader.into_samples().collect(),
            _ => Err(hound::Error::Unsupported),
        };
        read().map_err(Error::other)
    }

    pub fn samples(&self) -> u64 {
        self.0.len().into()
    }

    pub fn add(&mut self, samples: &[i16]) -> Result<()> {
        samples.iter().try_for_each(|sample| self.0.write_sample(*sample)).map_err(Error::other)
    }

    /// With silence, up to a length in samples.
    pub fn pad(&mut self, length: u64) -> Result<()> {
        (self.samples()..length).try_for_each(|_| self.add(&[0]))
    }

    pub fn finish(self) -> Result<()> {
        self.0.finalize().map_err(Error::other)
    }
}
