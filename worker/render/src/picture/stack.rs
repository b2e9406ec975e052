//! A list of nodes as it plays.

use std::collections::HashMap;

use reelmill_film::{Color, Frames};

use super::changes::Changes;
use super::draws::{Draw, Draws};
use super::kept::Kept;
use super::player::Player;
use super::vector::Pen;
use super::waveform::Waveform;
use super::{Area, Picture, blend, convert};
use crate::timeline::{Content, Format, Node};
use crate::{Result, Studio};

pub(super) struct Stack<'a> {
    nodes: &'a [Node],
    format: &'a Format,
    studio: &'a Studio,
    /// The frame after the last that will be asked for.
    end: Frames,
    draws: Draws<'a>,
    kept: HashMap<*const Node, Kept>,
    /// The draws at the bottom that have come to rest, as one picture.
    floor: Option<(Vec<Draw<'a>>, Picture)>,
    /// A clip has run dry before the length that its file states.
    pub frozen: bool,
}

impl<'a> Stack<'a> {
    pub fn new(nodes: &'a [Node], end: Frames, format: &'a Format, studio: &'a Studio) -> Self {
        Self { nodes, format, studio, end, draws: Draws::default(), kept: HashMap::new(), floor: None, frozen: false }
    }

    /// Moves to `frame`, and adds what differs to `changes`.
    pub fn advance(&mut self, frame: Frames, changes: &mut Changes) -> Result<()> {
        self.frozen = false;
        self.forget(self.nodes, Some(frame));
        let draws = Draws::at(frame, self.nodes, self.format.size.area(), |node| self.play(node, frame))?;
        let before = std::mem::replace(&mut self.draws, draws).all;
        if before == self.draws.all {
            return Ok(());
        }
        for (these, those) in [(&before, &self.draws.all), (&self.draws.all, &before)] {
            let those: HashMap<_, _> = those.iter().map(|draw| (std::ptr::from_ref(draw.node), draw)).collect();
            let differing = these.iter().filter(|draw| those.get(&std::ptr::from_ref(draw.node)) != Some(draw));
            differing.for_each(|draw| changes.add(draw.area));
        }
        Ok(())
    }

    fn play(&mut self, node: &Node, frame: Frames) -> Result<f64> {
        let (kept, rate) = (self.kept.entry(node).or_default(), self.format.rate);
        let (played, left) = (frame - node.from, self.end - frame);
        match &node.content {
            Content::Clip { source, footage, from, skips } => {
                let player = match &mut kept.player {
                    Some(player) => player,
                    closed => {
                        let source = (source, node.colouring.as_deref());
                        closed.insert(Player::open(source, footage, (*from, skips), (played, left), rate, self.studio)?)
                    }
                };
                self.frozen |= player.advance(&mut kept.picture)?;
                Ok(player.serial.into())
            }
            Content::Waveform { file, stream, from, rect, .. } => {
                let (sound, time) = ((file, *stream), *from + rate.time(played));
                let waveform = match &mut kept.waveform {
                    Some(waveform) => waveform,
                    closed => closed.insert(Waveform::open(sound, (time, rate.time(left)), *rect, self.studio)?),
                };
                Ok(waveform.advance(time).into())
            }
            _ => Ok(0.0),
        }
    }

    /// Lets go of the nodes that end at `frame`, or of all.
    fn forget(&mut self, nodes: &[Node], frame: Option<Frames>) {
        for node in nodes {
            let frame = frame.filter(|_| node.until != frame);
            match &node.content {
                Content::Group(children) => self.forget(children, frame),
                _ if frame.is_none() => drop(self.kept.remove(&std::ptr::from_ref(node))),
                _ => {}
            }
        }
    }

    /// Lays the draws over what `target` holds.
    pub fn lay(&mut self, target: &mut Picture, area: Area, pen: &mut Pen) -> Result<()> {
        self.lay_some(0..self.draws.all.len(), target, area, pen)
    }

    fn lay_some(
        &mut self,
        some: std::ops::Range<usize>,
        target: &mut Picture,
        area: Area,
        pen: &mut Pen,
    ) -> Result<()> {
        for draw in &self.draws.all[some] {
            if let Some(area) = area.overlap(draw.area) {
                self.kept.entry(draw.node).or_default().lay(draw, target, area, pen, self.studio)?;
            }
        }
        Ok(())
    }

    /// Draws all of `area` anew.
    pub fn paint(&mut self, background: Color, target: &mut Picture, area: Area, pen: &mut Pen) -> Result<()> {
        let above = self.ground(background, target, area, pen)?;
        self.lay_some(above..self.draws.all.len(), target, area, pen)
    }

    /// Fills `area` with as much of the bottom of the stack as one step can, and returns how many draws that was.
    fn ground(&mut self, background: Color, target: &mut Picture, area: Area, pen: &mut Pen) -> Result<usize> {
        let (settled, whole) = (self.draws.settled(), target.size().area());
        // A floor saves nothing on a ground of plates, or in a scene that nothing will draw again.
        let is_costly = |draw: &Draw| !matches!(draw.node.content, Content::Rect { .. } | Content::Ellipse { .. });
        let is_wanted = settled.iter().any(is_costly) && (settled.len() < self.draws.all.len() || area != whole);
        let floored = if is_wanted { settled.len() } else { 0 };
        for (n, draw) in self.draws.all.iter().enumerate().skip(floored).rev() {
            if draw.node.content.source().is_some()
                && self.kept.entry(draw.node).or_default().cover(draw, target, area, self.studio)?
            {
                return Ok(n + 1);
            }
        }
        if floored == 0 {
            blend::fill(target, area, convert::yuv(background));
            return Ok(0);
        }
        let (mut laid, mut floor) =
            self.floor.take().filter(|(laid, _)| settled.starts_with(laid)).unwrap_or_else(|| {
                let mut floor = Picture::new(whole.size(), false);
                blend::fill(&mut floor, whole, convert::yuv(background));
                (Vec::new(), floor)
            });
        self.lay_some(laid.len()..floored, &mut floor, whole, pen)?;
        laid.extend(&self.draws.all[laid.len()..floored]);
        blend::over(target, area, &floor, whole, 255);
        self.floor = Some((laid, floor));
        Ok(floored)
    }

    /// Whether the topmost thing is text, which must then be visible.
    pub fn ends_in_text(&self) -> bool {
        let is_text = |content: &Content| matches!(content, Content::Text { .. } | Content::Pages(_));
        self.draws
            .all
            .last()
            .is_some_and(|draw| draw.opacity == 255 && !draw.is_windowed && is_text(&draw.node.content))
    }
}
