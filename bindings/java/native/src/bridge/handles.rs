//! The Rust objects that Java objects stand for.
//!
//! Java holds an id, never a pointer, and ids are not reused. A call shares ownership of its arguments until it
//! returns, so closing one meanwhile only postpones the drop.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, RwLock, TryLockError};

use jni::objects::{JClass, JFieldID, JObject};
use jni::signature::{JavaType, Primitive};
use jni::{Env, jni_sig, jni_str};
use veilfit::ErrorKind;

use super::{Constructor, Failure, FromObject, Object, Result, typed};

struct Table {
    /// `Handle.id`.
    id_field: Option<JFieldID>,
    last_id: i64,
    objects: BTreeMap<i64, Arc<dyn Any + Send + Sync>>,
}

static TABLE: RwLock<Table> = RwLock::new(Table { id_field: None, last_id: 0, objects: BTreeMap::new() });
const UNPOISONED: &str = "nothing panics under the table's lock";

/// Pairs Rust types with the Java classes of the same name. Arguments of the first kind are a [`Ref`], and
/// of the second, `handles!(mut Roster)`, a [`Mut`].
macro_rules! handles {
    (mut $($type:ident),+) => { $(handles!(@ $type, Mutable, std::sync::Mutex::new);)+ };
    ($($type:ident),+) => { $(handles!(@ $type, Immutable, std::convert::identity);)+ };
    (@ $type:ident, $kind:ident, $wrap:path) => {
        impl $crate::bridge::$kind for $type {}

        impl $crate::bridge::Object for $type {
            fn class() -> String {
                concat!("veilfit/", stringify!($type)).into()
            }
        }

        impl $crate::bridge::IntoObject for $type {
            fn into_object<'local>(
                self,
                env: &mut jni::Env<'local>,
            ) -> $crate::bridge::Result<jni::objects::JObject<'local>> {
                use $crate::bridge::Constructor;
                static CONSTRUCTOR: Constructor = Constructor::of(concat!("veilfit/", stringify!($type)));
                $crate::bridge::hand_over(env, &CONSTRUCTOR, $wrap(self))
            }
        }
    };
}

pub trait Immutable: Object + Send + Sync + 'static {}
pub trait Mutable: Object + Send + 'static {}

/// A new Java object that owns `value`.
pub fn hand_over<'local>(
    env: &mut Env<'local>,
    constructor: &Constructor,
    value: impl Any + Send + Sync,
) -> Result<JObject<'local>> {
    let value = Arc::new(value);
    let mut table = TABLE.write().expect(UNPOISONED);
    let id = table.last_id + 1;
    table.last_id = id;
    table.objects.insert(id, value);
    drop(table);
    typed(env, id).and_then(|id| constructor.call(env, [id])).inspect_err(|_| release(id))
}

pub(super) fn release(id: i64) {
    let object = TABLE.write().expect(UNPOISONED).objects.remove(&id);
    // Wiping a large object takes a while, so it happens outside the lock.
    drop(object);
}

pub(super) fn count() -> usize {
    TABLE.read().expect(UNPOISONED).objects.len()
}

pub(super) fn find_id_field(env: &mut Env, handle: &JClass) -> Result<()> {
    let field = env.get_field_id(handle, jni_str!("id"), jni_sig!("J"))?;
    TABLE.write().expect(UNPOISONED).id_field = Some(field);
    Ok(())
}

#[allow(unsafe_code)]
fn find<T: Object, Kept: Any + Send + Sync>(env: &mut Env, handle: &JObject) -> Result<Arc<Kept>> {
    let table = TABLE.read().expect(UNPOISONED);
    let field = table.id_field.expect("Handle is initialised before its instances");
    // Reading a field runs no Java code, so nothing can ask for the lock again meanwhile.
    // SAFETY: the method's signature makes `handle` a Handle, and that field of it is a long.
    let id = unsafe { env.get_field_unchecked(handle, field, JavaType::Primitive(Primitive::Long)) }?.j()?;
    let object = table.objects.get(&id).cloned();
    drop(table);
    object.and_then(|object| object.downcast().ok()).ok_or_else(|| Failure::closed(&T::class()))
}

/// An argument that no method changes.
pub struct Ref<T>(Arc<T>);

impl<T> Deref for Ref<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Immutable> Object for Ref<T> {
    fn class() -> String {
        T::class()
    }
}

impl<T: Immutable> FromObject for Ref<T> {
    fn from_object(env: &mut Env, handle: &JObject) -> Result<Self> {
        find::<T, T>(env, handle).map(Self)
    }
}

/// An argument that some methods change. After a panic in one of them it counts as closed.
pub struct Mut<T>(Arc<Mutex<T>>);

impl<T: Mutable> Mut<T> {
    /// Waits for other threads.
    pub fn lock(&self) -> Result<MutexGuard<'_, T>> {
        self.0.lock().map_err(|_| Failure::closed(&T::class()))
    }

    /// For an object that only one thread at a time may drive.
    pub fn try_lock(&self) -> Result<MutexGuard<'_, T>> {
        self.0.try_lock().map_err(|cause| match cause {
            TryLockError::Poisoned(_) => Failure::closed(&T::class()),
            TryLockError::WouldBlock => {
                Failure::new(ErrorKind::Busy, format!("another call is using this {}", T::class().replace('/', ".")))
            }
        })
    }
}

impl<T: Mutable> Object for Mut<T> {
    fn class() -> String {
        T::class()
    }
}

impl<T: Mutable> FromObject for Mut<T> {
    fn from_object(env: &mut Env, handle: &JObject) -> Result<Self> {
        find::<T, Mutex<T>>(env, handle).map(Self)
    }
}
