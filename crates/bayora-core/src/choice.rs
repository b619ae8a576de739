//! Enums that users pick by name.

/// Defines an enum with `ALL`, `name`, `Display`, `FromStr` and `Serialize`. The first variant is the default.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident for $field:literal {
        $(#[$first_doc:meta])* $first:ident = $first_word:literal,
        $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        pub enum $name {
            $(#[$first_doc])* #[default] #[serde(rename = $first_word)] $first,
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every value, the default first.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];
            /// The names of [`Self::ALL`].
            pub const NAMES: &[&str] = &[$first_word, $($word),*];

            /// The name that users type.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                $crate::choice::position($field, Self::NAMES, word).map(|index| Self::ALL[index])
            }
        }
    };
}
pub(crate) use choice;

/// Finds `word` among `names`, in any letter case and with `_` and `-` alike.
pub(crate) fn position(field: &'static str, names: &[&str], word: &str) -> crate::Result<usize> {
    let fold = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    let found = names.iter().position(|name| name.bytes().map(fold).eq(word.bytes().map(fold)));
    found.ok_or_else(|| crate::Error::invalid(field, format!("{word:?} is not one of {}", names.join(", "))))
}
