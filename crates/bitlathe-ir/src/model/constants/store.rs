//! The tables that hold a module's constants.

use hashbrown::HashMap;

use crate::model::storage::pool::{Pool, small_growth};
use crate::{Const, ConstId, IdMap, IdSet, Keyed, TypeId, Value};

#[derive(Clone)]
pub(crate) struct Constants {
    pub(super) pool: Pool<ConstId, (TypeId, Const<'static>), Value>,
    /// Most constants are numbers of one word. This map finds them by type and bits, more quickly than the pool's
    /// own table would, and they are left out of that table.
    numbers: HashMap<(TypeId, u64), ConstId, Keyed>,
    pub(super) depths: IdMap<ConstId, u32>,
    /// The vectors of plain numbers whose elements are all the same. Each is tested once, when it is made, because any
    /// number of instructions can share one long vector.
    pub(super) splats: IdSet<ConstId>,
}

impl Default for Constants {
    fn default() -> Self {
        Self { pool: Pool::default(), numbers: HashMap::default(), depths: IdMap::filled(1), splats: IdSet::default() }
    }
}

impl Constants {
    pub(super) fn number(&mut self, ty: TypeId, is_float: bool, bits: u64) -> ConstId {
        if self.numbers.len() == self.numbers.capacity() {
            self.grow();
        }
        *self.numbers.entry((ty, bits)).or_insert_with(|| {
            self.pool.push((ty, if is_float { Const::Float([bits, 0]) } else { Const::Int(bits) }), &[])
        })
    }

    #[cold]
    fn grow(&mut self) {
        let more = small_growth(self.numbers.len());
        self.numbers.reserve(more);
        self.pool.reserve_unlisted(more);
    }
}
