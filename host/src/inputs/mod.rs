//! Files, and the formats that they are read as. Each format is one folder behind [`reader::Reader`].

pub mod kubernetes;
pub mod reader;
pub mod search;
pub mod terraform;
pub mod text;
