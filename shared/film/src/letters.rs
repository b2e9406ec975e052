//! How much a film gives its viewer to read, and in which direction.

/// A Chinese, Japanese or Korean character.
pub fn is_wide(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FF60}')
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Letters {
    pub to_read: usize,
    right_to_left: usize,
    left_to_right: usize,
}

impl Letters {
    pub fn with(mut self, text: &str) -> Self {
        for c in text.chars() {
            // One wide character says as much as three letters.
            self.to_read += if is_wide(c) { 3 } else { 1 };
            if c.is_alphabetic() {
                *(if is_right_to_left(c) { &mut self.right_to_left } else { &mut self.left_to_right }) += 1;
            }
        }
        self
    }

    /// Arabic and Hebrew spell words with fewer letters, and often hold names in Latin ones.
    pub fn run_right_to_left(self) -> bool {
        self.right_to_left * 2 > self.left_to_right
    }
}

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}
