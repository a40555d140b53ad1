//! Sums of minima, each kept with its runner-up (Whitaker 1983).

use hhcore_kit::extremes::lesser;

use super::ticks;
use crate::plan::{NONE, Nearest};

/// The prices of so many columns are remembered, until the next change.
const REMEMBERED: usize = 64;

/// A client's two least numbers, with their servers. The ceiling has the server `NONE`.
#[derive(Clone, Copy)]
struct Least {
    numbers: [f64; 2],
    servers: [u32; 2],
}

impl Least {
    fn new(ceiling: f64) -> Self {
        Self { numbers: [ceiling; 2], servers: [NONE; 2] }
    }

    #[inline(always)]
    fn offer(&mut self, number: f64, server: u32) {
        if number < self.numbers[0] {
            *self = Self { numbers: [number, self.numbers[0]], servers: [server, self.servers[0]] };
        } else if number < self.numbers[1] {
            (self.numbers[1], self.servers[1]) = (number, server);
        }
    }
}

/// What it costs for each server to take one column.
#[derive(Clone, Default)]
struct Quote {
    /// With the version that it is for.
    column: Option<(usize, u64)>,
    /// If no server had to give up its own.
    gain: f64,
    /// By server.
    losses: Vec<f64>,
}

pub struct LiveNearest {
    /// By client.
    least: Vec<Least>,
    /// By server.
    columns: Vec<usize>,
    version: u64,
    quotes: Vec<Quote>,
    /// Servers with their new columns.
    changes: Vec<(usize, usize)>,
}

impl LiveNearest {
    pub fn new(nearest: &Nearest, cells: &[u32]) -> Self {
        let column = |(server, &cell): (usize, &u32)| nearest.column(server, cells[cell as usize]);
        let columns: Vec<_> = nearest.cells.iter().enumerate().map(column).collect();
        let least: Vec<_> =
            (0..nearest.scales.len()).map(|client| scan(nearest, &columns, client)).collect();
        Self {
            least,
            columns,
            version: 0,
            quotes: vec![Quote::default(); REMEMBERED],
            changes: Vec::new(),
        }
    }

    pub fn total(&self, nearest: &Nearest) -> f64 {
        self.least
            .iter()
            .zip(&nearest.scales)
            .map(|(least, scale)| nearest.grid.round(scale * least.numbers[0]))
            .sum()
    }

    /// Of some cells' taking new values, before the weight of its level.
    pub fn price(
        &mut self,
        nearest: &Nearest,
        changes: impl Iterator<Item = (u32, u32)>,
        spent: &mut usize,
    ) -> f64 {
        self.changes.clear();
        let changes = changes.filter_map(|(cell, value)| Some((nearest.server(cell)?, value)));
        self.changes.extend(changes.map(|(server, value)| (server, nearest.column(server, value))));
        match self.changes[..] {
            [] => 0.0,
            [(server, column)] => {
                let quote = self.quote(nearest, column, spent);
                quote.gain + quote.losses[server]
            }
            _ => {
                let mut price = 0.0;
                self.try_changes(nearest, spent, |client, old, new| {
                    price += nearest.scales[client] * (new - old)
                });
                price
            }
        }
    }

    fn quote(&mut self, nearest: &Nearest, column: usize, spent: &mut usize) -> &Quote {
        let quote = &mut self.quotes[column % REMEMBERED];
        if quote.column.replace((column, self.version)) != Some((column, self.version)) {
            *spent += self.least.len() / 2 + self.columns.len() / ticks::LANES;
            quote.gain = 0.0;
            quote.losses.clear();
            quote.losses.resize(self.columns.len(), 0.0);
            for ((least, &number), scale) in
                self.least.iter().zip(nearest.numbers.of(column)).zip(&nearest.scales)
            {
                let first = lesser(number, least.numbers[0]);
                quote.gain += scale * (first - least.numbers[0]);
                if let Some(loss) = quote.losses.get_mut(least.servers[0] as usize) {
                    *loss += scale * (lesser(number, least.numbers[1]) - first);
                }
            }
        }
        quote
    }

    /// Visits each client with its minimum if the cells were these.
    pub fn minima(
        &mut self,
        nearest: &Nearest,
        cells: &[u32],
        spent: &mut usize,
        mut visit: impl FnMut(usize, f64),
    ) {
        self.changes.clear();
        let columns = nearest
            .cells
            .iter()
            .enumerate()
            .map(|(server, &cell)| (server, nearest.column(server, cells[cell as usize])));
        self.changes.extend(columns.filter(|&(server, column)| self.columns[server] != column));
        *spent += self.columns.len();
        self.try_changes(nearest, spent, |client, _, new| visit(client, new));
    }

    /// Visits each client with its minimum before and after the changes.
    #[inline(always)]
    fn try_changes(
        &mut self,
        nearest: &Nearest,
        spent: &mut usize,
        mut visit: impl FnMut(usize, f64, f64),
    ) {
        // Each change holds the old column while the new one is in place.
        let trade = |this: &mut Self| {
            this.changes
                .iter_mut()
                .for_each(|(server, column)| std::mem::swap(&mut this.columns[*server], column));
        };
        trade(self);
        let is_changed =
            |server: u32| self.changes.iter().any(|change| change.0 == server as usize);
        for (client, least) in self.least.iter().enumerate() {
            let kept = if !is_changed(least.servers[0]) {
                least.numbers[0]
            } else if !is_changed(least.servers[1]) {
                least.numbers[1]
            } else {
                *spent += self.columns.len();
                scan(nearest, &self.columns, client).numbers[0]
            };
            let offers = self
                .changes
                .iter()
                .map(|change| nearest.numbers.of(self.columns[change.0])[client]);
            visit(client, least.numbers[0], offers.fold(kept, lesser));
        }
        *spent += self.least.len() * (1 + self.changes.len());
        trade(self);
    }

    /// Adds to `total` what the sum changes by. Returns the ticks spent.
    pub fn change(&mut self, nearest: &Nearest, cell: u32, value: u32, total: &mut f64) -> usize {
        let Some(server) = nearest.server(cell) else { return 0 };
        let (column, mut spent) = (nearest.column(server, value), self.least.len());
        (self.columns[server], self.version) = (column, self.version + 1);
        for (client, (least, &number)) in
            self.least.iter_mut().zip(nearest.numbers.of(column)).enumerate()
        {
            let old = least.numbers[0];
            if least.servers.contains(&(server as u32)) {
                spent += self.columns.len();
                *least = scan(nearest, &self.columns, client);
            } else {
                least.offer(number, server as u32);
            }
            if least.numbers[0] != old {
                let term = |number: f64| nearest.grid.round(nearest.scales[client] * number);
                *total += term(least.numbers[0]) - term(old);
            }
        }
        spent
    }
}

fn scan(nearest: &Nearest, columns: &[usize], client: usize) -> Least {
    let (mut least, numbers, clients) =
        (Least::new(nearest.ceilings[client]), nearest.numbers.items(), nearest.scales.len());
    columns
        .iter()
        .zip(0..)
        .for_each(|(&column, server)| least.offer(numbers[column * clients + client], server));
    least
}
