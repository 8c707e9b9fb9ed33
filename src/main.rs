//! The `chomp` program.

fn main() -> std::process::ExitCode {
    chompdb::cli::main()
}
