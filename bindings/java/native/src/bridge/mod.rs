//! What crosses JNI, and how.
//!
//! Each class asks for its native methods when it is initialised. Their JNI signatures are derived from the
//! Rust types, so a Java declaration that disagrees is a `NoSuchMethodError` then, not a crash later.

#[macro_use]
mod construct;
mod failure;
#[macro_use]
mod handles;
mod arrays;
mod values;

use std::ffi::c_void;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

pub use construct::{Constructor, find_class, typed};
pub use failure::{Failure, Result};
pub use handles::{Immutable, Mut, Mutable, Ref, hand_over};
use jni::objects::JClass;
pub use jni::objects::JObject;
use jni::signature::RuntimeMethodSignature;
use jni::strings::JNIString;
pub use jni::{Env, EnvUnowned};
use jni::{NativeMethod, Outcome};
pub use values::{FromJava, FromObject, IntoJava, IntoObject, Object, Typed};

/// Secret bytes or numbers. The copy on this side is wiped.
pub type Secret<T> = zeroize::Zeroizing<Vec<T>>;

/// For a `hashCode` that agrees with the Rust type's equality. It is the same in every process, as Spark's keys need.
pub fn hash_code(value: impl Hash) -> i32 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value) as i32
}

/// The methods that one module has for the class of this simple name.
pub type Natives = fn(&str) -> Vec<Method>;

pub struct Method {
    pub name: &'static str,
    pub signature: String,
    pub is_static: bool,
    pub function: *mut c_void,
}

impl Method {
    #[allow(unsafe_code)]
    fn register(&self, env: &mut Env, class: &JClass) -> Result<()> {
        let name = JNIString::new(self.name);
        let parsed = RuntimeMethodSignature::from_str(&self.signature)?;
        let signature = parsed.method_signature();
        // Registering checks the signature, but not whether the method has a receiver.
        if self.is_static {
            env.get_static_method_id(class, &name, &signature)?;
        } else {
            env.get_method_id(class, &name, &signature)?;
        }
        // SAFETY: `native!` derives the function's parameters and the signature from the same types.
        unsafe {
            env.register_native_methods(class, &[NativeMethod::from_raw_parts(&name, signature.sig(), self.function)])?;
        }
        Ok(())
    }
}

/// Defines a module's `natives`, from lines like these:
///
/// ```text
/// Ciphertexts {
///     fn add(this: Ref<Ciphertexts>; other: Ref<Ciphertexts>) -> Ciphertexts = this.add(&other)?;
///     static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> Ciphertexts = Ciphertexts::from_bytes(&key, &bytes)?;
/// }
/// ```
///
/// `fn name[env](…)` also gives the body the `Env`.
macro_rules! natives {
    ($($class:ident {
        $($kind:ident $name:ident $([$env:ident])? ($($parameters:tt)*) $(-> $result:ty)? = $body:expr;)*
    })*) => {
        pub fn natives(class: &str) -> Vec<$crate::bridge::Method> {
            match class {
                $(stringify!($class) => vec![$(
                    native!($kind $name [$($env)? env] ($($parameters)*) [$($result)?] $body)
                ),*],)*
                _ => Vec::new(),
            }
        }
    };
}

macro_rules! native {
    ($kind:ident $name:ident $env:tt $parameters:tt [] $body:expr) => {
        native!($kind $name $env $parameters [()] $body)
    };
    (static $name:ident $env:tt ($($parameters:tt)*) $result:tt $body:expr) => {
        native!(@ true, $name $env [] ($($parameters)*) $result $body)
    };
    (fn $name:ident $env:tt ($this:ident: $own:ty $(; $($parameters:tt)*)?) $result:tt $body:expr) => {
        native!(@ false, $name $env [$this: $own] ($($($parameters)*)?) $result $body)
    };
    (@ $is_static:literal, $name:ident [$env:ident $($unnamed:ident)?] [$($this:ident: $own:ty)?]
        ($($parameter:ident: $type:ty),*) [$result:ty] $body:expr
    ) => {{
        use $crate::bridge::*;
        #[allow(non_snake_case, reason = "errors name a parameter as Java does")]
        extern "system" fn function<'local>(
            env: EnvUnowned<'local>,
            _receiver: JObject<'local>,
            $($parameter: <$type as Typed<'local>>::Raw),*
        ) -> <$result as Typed<'local>>::Raw {
            guard(env, |$env| {
                $(let $this = <$own>::from_java($env, &_receiver, "this")?;)?
                $(let $parameter = <$type>::from_java($env, &$parameter, stringify!($parameter))?;)*
                let result: $result = $body;
                result.into_java($env)
            })
        }
        let signature = ["(", $(&<$type>::descriptor(),)* ")", &<$result>::descriptor()].concat();
        Method { name: stringify!($name), signature, is_static: $is_static, function: function as *mut _ }
    }};
}

/// Runs a native method. An error or a panic becomes a pending Java exception.
pub fn guard<'local, T: Default>(mut env: EnvUnowned<'local>, body: impl FnOnce(&mut Env<'local>) -> Result<T>) -> T {
    let failure = match env.with_env(body).into_outcome() {
        Outcome::Ok(value) => return value,
        Outcome::Err(failure) => failure,
        Outcome::Panic(panic) => Failure::of_panic(&*panic),
    };
    // Throwing ends in an error even when it works, and there is no other way left to report one.
    _ = env.with_env(|env| failure.throw(env));
    T::default()
}

/// `Native.bind`, the only method that Java finds by its name.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "system" fn Java_veilfit_Native_bind(env: EnvUnowned, _: JClass, class: JClass, name: JObject) {
    guard(env, |env| {
        let name = String::from_object(env, &name)?;
        if name == "Handle" {
            handles::find_id_field(env, &class)?;
        }
        crate::SYSTEMS.iter().flat_map(|natives| natives(&name)).try_for_each(|method| method.register(env, &class))
    })
}

natives! {
    Handle {
        static release(id: i64) = handles::release(id);
        static liveCount() -> usize = handles::count();
    }
    Veilfit {
        static version() -> String = env!("CARGO_PKG_VERSION").into();
        static kernelName() -> String = veilfit::kernel_name().into();
        static setThreads(count: usize) = veilfit::set_threads(count);
        static threads() -> usize = veilfit::threads();
    }
}
