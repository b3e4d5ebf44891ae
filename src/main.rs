/// Parsing is mostly small allocations. With the system's allocator, a tree full of schedules takes half as long again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cronlint::cli::main()
}
