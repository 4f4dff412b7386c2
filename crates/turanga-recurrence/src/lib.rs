//! Internal to turanga: recurrences, generating functions and far terms.
