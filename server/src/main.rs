fn main() -> std::process::ExitCode {
    shakkil::cli::main()
}
