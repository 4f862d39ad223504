//! What a page or a notebook leaves to the machine that it runs on.

/// The methods of `Host` for files, the clock and entropy. Each calls `self.machine()`.
macro_rules! machine_methods {
    () => {
        machine_methods! {
            fn read_file(path: &str) -> std::io::Result<Vec<u8>>;
            fn write_file(path: &str, bytes: &[u8]) -> std::io::Result<()>;
            fn append_file(path: &str, bytes: &[u8]) -> std::io::Result<()>;
            fn remove_file(path: &str) -> std::io::Result<()>;
            fn file_exists(path: &str) -> std::io::Result<bool>;
            fn list_folder(path: &str) -> std::io::Result<Vec<String>>;
            fn list_subfolders(path: &str) -> std::io::Result<Vec<String>>;
            fn read_part(path: &str, start: u64, count: u64) -> std::io::Result<Vec<u8>>;
            fn file_facts(path: &str, follows: bool) -> std::io::Result<aplomb::FileFacts>;
            fn make_folder(path: &str) -> std::io::Result<()>;
            fn remove_folder(path: &str) -> std::io::Result<()>;
            fn current_folder() -> std::io::Result<String>;
            fn change_folder(path: &str) -> std::io::Result<()>;
            fn user_name() -> String;
            fn utc_offset() -> i32;
            fn state_folder() -> Option<String>;
            fn timestamp() -> [i32; 7];
            fn elapsed() -> std::time::Duration;
            fn processor_time() -> std::time::Duration;
            fn entropy() -> u64;
        }
    };
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)+) => {$(
        fn $name(&mut self, $($argument: $type),*) -> $result {
            self.machine().$name($($argument),*)
        }
    )+};
}

pub(crate) use machine_methods;
