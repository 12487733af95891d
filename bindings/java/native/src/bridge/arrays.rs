//! Vectors, as Java arrays. They are copied, so no array stays pinned while the library works.

use jni::Env;
use jni::objects::{JObject, JObjectArray, JPrimitiveArray};
use jni::refs::IntoAuto;
use zeroize::Zeroize;

use super::{FromJava, FromObject, IntoJava, IntoObject, Object, Result, Secret, Typed, find_class};

/// A number whose arrays have the same bits in both languages.
pub trait Primitive: Sized + Zeroize {
    const ARRAY: &str;

    fn read(env: &mut Env, array: &JObject) -> Result<Vec<Self>>;

    fn write<'local>(env: &mut Env<'local>, values: &[Self]) -> Result<JObject<'local>>;
}

macro_rules! primitive_arrays {
    ($($type:ty => $raw:ty, $class:literal;)+) => {$(
        impl Primitive for $type {
            const ARRAY: &str = $class;

            fn read(env: &mut Env, array: &JObject) -> Result<Vec<Self>> {
                let array = env.as_cast::<JPrimitiveArray<$raw>>(array)?;
                let mut values = vec![Self::default(); array.len(env)?];
                array.get_region(env, 0, bytemuck::cast_slice_mut(&mut values))?;
                Ok(values)
            }

            fn write<'local>(env: &mut Env<'local>, values: &[Self]) -> Result<JObject<'local>> {
                let len = values.len().into_java(env)?;
                let array = JPrimitiveArray::<$raw>::new(env, len as usize)?;
                array.set_region(env, 0, bytemuck::cast_slice(values))?;
                Ok(array.into())
            }
        }

        impl Object for Vec<$type> {
            fn class() -> String {
                $class.into()
            }
        }

        impl FromObject for Vec<$type> {
            fn from_object(env: &mut Env, array: &JObject) -> Result<Self> {
                Primitive::read(env, array)
            }
        }

        impl IntoObject for Vec<$type> {
            fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
                Primitive::write(env, &self)
            }
        }
    )+};
}

primitive_arrays! {
    u8 => i8, "[B";
    i32 => i32, "[I";
    i64 => i64, "[J";
    f64 => f64, "[D";
}

impl<T: Primitive> Object for Secret<T> {
    fn class() -> String {
        T::ARRAY.into()
    }
}

impl<T: Primitive> FromObject for Secret<T> {
    fn from_object(env: &mut Env, array: &JObject) -> Result<Self> {
        T::read(env, array).map(Self::new)
    }
}

impl<T: Primitive> IntoObject for Secret<T> {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        T::write(env, &self)
    }
}

/// Places and counts are an `int[]`.
impl Object for Vec<usize> {
    fn class() -> String {
        i32::ARRAY.into()
    }
}

impl IntoObject for Vec<usize> {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        self.into_iter().map(|value| value.into_java(env)).collect::<Result<Vec<_>>>()?.into_object(env)
    }
}

impl<T: Object> Object for Vec<T> {
    fn class() -> String {
        format!("[{}", T::descriptor())
    }
}

impl<T: FromObject> FromObject for Vec<T> {
    fn from_object(env: &mut Env, array: &JObject) -> Result<Self> {
        let array = env.as_cast::<JObjectArray>(array)?;
        let element = |env: &mut Env, place| {
            let object = array.get_element(env, place)?.auto();
            T::from_java(env, &object, "an element")
        };
        let places = 0..array.len(env)?;
        places.map(|place| element(env, place).map_err(|failure| failure.at(place))).collect()
    }
}

impl<T: IntoObject> IntoObject for Vec<T> {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        let len = self.len().into_java(env)?;
        let class = find_class(env, &T::class())?.auto();
        let array = env.new_object_array(len, &class, JObject::null())?;
        for (place, value) in self.into_iter().enumerate() {
            let object = value.into_object(env)?.auto();
            array.set_element(env, place, &object)?;
        }
        Ok(array.into())
    }
}
