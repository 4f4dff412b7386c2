//! A partial choice of the edges of a cycle through every vertex, with all that the choice forces.

/// An edge, as one of its ends sees it.
#[derive(Clone, Copy)]
pub struct Link {
    pub edge: usize,
    pub to: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Open,
    Taken,
    Dropped,
}

/// An edge that is no longer open, and the far ends of the paths on which its own ends lay.
struct Change {
    edge: usize,
    far_ends: [usize; 2],
}

pub struct Edges {
    ends: Vec<[usize; 2]>,
    links: Vec<Vec<Link>>,
    status: Vec<Status>,
    /// For each vertex, how many of its edges are taken.
    pub taken: Vec<u32>,
    /// For each vertex, how many of its edges are open.
    pub open: Vec<u32>,
    /// For a vertex with room for an edge, the other end of its path, or itself.
    far_end: Vec<usize>,
    /// The edges that the cycle still lacks.
    pub lacking: usize,
    changes: Vec<Change>,
    /// The vertices whose edges have changed since they were looked at.
    pending: Vec<usize>,
}

impl Edges {
    /// Every edge is open, and nothing is forced yet.
    pub fn new(vertices: usize, ends: Vec<[usize; 2]>) -> Self {
        let mut links = vec![Vec::new(); vertices];
        for (edge, &[a, b]) in ends.iter().enumerate() {
            links[a].push(Link { edge, to: b });
            links[b].push(Link { edge, to: a });
        }
        Self {
            status: vec![Status::Open; ends.len()],
            ends,
            taken: vec![0; vertices],
            open: links.iter().map(|links| links.len() as u32).collect(),
            links,
            far_end: (0..vertices).collect(),
            lacking: vertices,
            changes: Vec::new(),
            pending: (0..vertices).collect(),
        }
    }

    pub fn links(&self, vertex: usize, status: Status) -> impl Iterator<Item = Link> {
        self.links[vertex].iter().copied().filter(move |link| self.status[link.edge] == status)
    }

    /// Takes an open edge, unless one of its ends is full. It must not close a short cycle: such edges are dropped as
    /// soon as they arise.
    pub fn take(&mut self, edge: usize) -> bool {
        let ends = self.ends[edge];
        if ends.iter().any(|&end| self.taken[end] == 2) {
            return false;
        }
        let [far_a, far_b] = self.settle(edge, Status::Taken);
        ends.iter().for_each(|&end| self.taken[end] += 1);
        self.far_end[far_a] = far_b;
        self.far_end[far_b] = far_a;
        self.lacking -= 1;
        // The vertices that join the ends of a path have the highest numbers, and the longest lists.
        let closing = self.links(far_a.min(far_b), Status::Open).find(|link| link.to == far_a.max(far_b));
        if let Some(link) = closing.filter(|_| self.lacking > 1) {
            self.drop(link.edge);
        }
        true
    }

    pub fn drop(&mut self, edge: usize) {
        self.settle(edge, Status::Dropped);
    }

    /// Takes the edges of vertices that have none to spare, and drops those of full ones. It fails with a vertex
    /// that can no longer have two.
    pub fn force(&mut self) -> Result<(), usize> {
        while let Some(vertex) = self.pending.pop() {
            let possible = self.taken[vertex] + self.open[vertex];
            if possible < 2 {
                return Err(vertex);
            }
            let is_full = self.taken[vertex] == 2;
            if self.open[vertex] == 0 || !is_full && possible > 2 {
                continue;
            }
            for index in 0..self.links[vertex].len() {
                let edge = self.links[vertex][index].edge;
                if self.status[edge] != Status::Open {
                    continue;
                }
                if is_full {
                    self.drop(edge);
                } else if !self.take(edge) {
                    return Err(vertex);
                }
            }
        }
        Ok(())
    }

    /// How many edges are settled.
    pub fn settled(&self) -> usize {
        self.changes.len()
    }

    /// Goes back to when so many edges were settled, and all that they force.
    pub fn undo_to(&mut self, settled: usize) {
        self.pending.clear();
        for Change { edge, far_ends } in self.changes.drain(settled..).rev() {
            let was_taken = self.status[edge] == Status::Taken;
            self.status[edge] = Status::Open;
            self.lacking += usize::from(was_taken);
            for (end, far_end) in self.ends[edge].into_iter().zip(far_ends) {
                self.open[end] += 1;
                if was_taken {
                    self.taken[end] -= 1;
                    self.far_end[far_end] = end;
                }
            }
        }
    }

    fn settle(&mut self, edge: usize, status: Status) -> [usize; 2] {
        let ends = self.ends[edge];
        let far_ends = ends.map(|end| self.far_end[end]);
        self.status[edge] = status;
        ends.iter().for_each(|&end| self.open[end] -= 1);
        self.pending.extend(ends);
        self.changes.push(Change { edge, far_ends });
        far_ends
    }
}
