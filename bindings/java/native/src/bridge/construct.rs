//! Making Java objects: handles, records and events.

use std::sync::RwLock;

use jni::objects::{JClass, JMethodID, JObject};
use jni::refs::Weak;
use jni::signature::RuntimeMethodSignature;
use jni::strings::JNIString;
use jni::{Env, JValueOwned, jni_str};

use super::{IntoJava, Result};

/// `construct!(env, "Event$Send", peer, bytes)` calls the constructor that takes those values' Java types.
macro_rules! construct {
    ($env:ident, $class:literal $(, $value:expr)*) => {{
        static CONSTRUCTOR: $crate::bridge::Constructor = $crate::bridge::Constructor::of(concat!("veilfit/", $class));
        let arguments = [$($crate::bridge::typed($env, $value)?),*];
        CONSTRUCTOR.call($env, arguments)
    }};
}

/// Makes a Rust type a result of native methods: `record!(Traffic as "Traffic", |it| it.bytes, it.messages)`.
macro_rules! record {
    ($type:ty as $class:literal, |$it:ident| $($value:expr),+) => {
        impl $crate::bridge::Object for $type {
            fn class() -> String {
                concat!("veilfit/", $class).into()
            }
        }

        impl $crate::bridge::IntoObject for $type {
            fn into_object<'local>(
                self,
                env: &mut jni::Env<'local>,
            ) -> $crate::bridge::Result<jni::objects::JObject<'local>> {
                let $it = self;
                construct!(env, $class, $($value),+)
            }
        }
    };
}

/// The class as the calling native method's own loader sees it. Given a bare name, `jni` would ask the thread's context
/// loader first, which may hold another copy of the binding.
pub fn find_class<'local>(env: &mut Env<'local>, name: &str) -> Result<JClass<'local>> {
    Ok(env.find_class(JNIString::new(name))?)
}

/// A value in Java, with the means to name its type.
type Argument<'local> = (fn() -> String, JValueOwned<'local>);

pub fn typed<'local, T: IntoJava<'local>>(env: &mut Env<'local>, value: T) -> Result<Argument<'local>> {
    Ok((T::descriptor, value.into_java(env)?.into()))
}

/// One constructor, looked up once. The class is held weakly, so that its loader can be collected.
pub struct Constructor {
    class: &'static str,
    found: RwLock<Option<(Weak<JClass<'static>>, JMethodID)>>,
}

impl Constructor {
    pub const fn of(class: &'static str) -> Self {
        Self { class, found: RwLock::new(None) }
    }

    /// Needs arguments of the same Java types in every call.
    #[allow(unsafe_code)]
    pub fn call<'local, const COUNT: usize>(
        &self,
        env: &mut Env<'local>,
        arguments: [Argument<'local>; COUNT],
    ) -> Result<JObject<'local>> {
        let (class, constructor) = self.find(env, &arguments)?;
        let values = arguments.each_ref().map(|(_, value)| value.as_jni());
        // SAFETY: the constructor belongs to the class, and was found by the types of these values.
        let object = unsafe { env.new_object_unchecked(&class, constructor, &values) }?;
        for local in arguments.into_iter().filter_map(|(_, value)| value.l().ok()).chain([class.into()]) {
            env.delete_local_ref(local);
        }
        Ok(object)
    }

    fn find<'local>(&self, env: &mut Env<'local>, arguments: &[Argument]) -> Result<(JClass<'local>, JMethodID)> {
        if let Some((class, constructor)) = &*self.found.read().expect("nothing panics under the lock")
            && let Some(class) = class.upgrade_local(env)?
        {
            return Ok((class, *constructor));
        }
        let parameters: String = arguments.iter().map(|(descriptor, _)| descriptor()).collect();
        let signature = RuntimeMethodSignature::from_str(format!("({parameters})V"))?;
        let class = find_class(env, self.class)?;
        let constructor = env.get_method_id(&class, jni_str!("<init>"), signature.method_signature())?;
        let found = Some((env.new_weak_ref(&class)?, constructor));
        *self.found.write().expect("nothing panics under the lock") = found;
        Ok((class, constructor))
    }
}
