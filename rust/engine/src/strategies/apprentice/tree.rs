//! A decision tree as plain numbers.

/// Going down one level.
const LEVEL_TICKS: usize = 4;

#[derive(Clone, Debug)]
pub enum Node {
    /// The next node if the feature is at most the threshold, and otherwise the node `above`.
    Split {
        feature: usize,
        threshold: f64,
        above: usize,
    },
    Leaf(Vec<f64>),
}

/// Invariant: every path from the first node goes forwards and ends at a leaf.
#[derive(Clone, Debug)]
pub struct Tree(Vec<Node>);

impl Tree {
    /// Checks that the nodes are a tree over so many `features`, with `outputs` weights in a leaf.
    pub fn new(nodes: Vec<Node>, features: usize, outputs: usize) -> Result<Self, String> {
        for (place, node) in nodes.iter().enumerate() {
            let is_sound = match node {
                Node::Split { feature, threshold, above } => {
                    *feature < features
                        && !threshold.is_nan()
                        && (place + 2..nodes.len()).contains(above)
                }
                Node::Leaf(weights) => {
                    weights.len() == outputs && weights.iter().all(|w| (0.0..=1e9).contains(w))
                }
            };
            if !is_sound {
                return Err(format!("node {place} is damaged"));
            }
        }
        if nodes.is_empty() { Err("it has no nodes".into()) } else { Ok(Self(nodes)) }
    }

    /// The leaf for these features, and the ticks that it took to reach it.
    #[inline]
    pub fn leaf(&self, features: &[f32]) -> (&[f64], usize) {
        let (mut place, mut ticks) = (0, LEVEL_TICKS);
        loop {
            match &self.0[place] {
                Node::Leaf(weights) => return (weights, ticks),
                Node::Split { feature, threshold, above } => {
                    place = if f64::from(features[*feature]) <= *threshold {
                        place + 1
                    } else {
                        *above
                    };
                    ticks += LEVEL_TICKS;
                }
            }
        }
    }
}
