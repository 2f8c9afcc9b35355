//! hornlet
