fn main() -> std::process::ExitCode {
    gadget_explorer::run_command_line()
}
