//! Markup as a mask over the source.
