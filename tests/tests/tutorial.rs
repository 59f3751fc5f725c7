//! The tutorial shows the code of its example, and the example does to the page's input what the page says.

use bitlathe::Input;

#[expect(dead_code, reason = "the example's `main` is not called")]
#[path = "../../crates/bitlathe/examples/bounds-check.rs"]
mod example;

const EXAMPLE: &str = include_str!("../../crates/bitlathe/examples/bounds-check.rs");
const PAGE: &str = include_str!("../../docs/tutorial.md");

/// The page's fenced blocks in one language.
fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = PAGE.split("\n```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn checked(source: &str) -> Result<String, Box<dyn std::error::Error>> {
    Ok(example::build(vec![Input::new("fill.ll", source)])?.to_text()?)
}

#[test]
fn the_page_shows_the_whole_example() {
    let code = EXAMPLE.lines().skip_while(|line| !line.starts_with("use ")).collect::<Vec<_>>().join("\n");
    assert_eq!(blocks("rust").join("\n\n"), code);
}

#[test]
fn the_example_gives_the_result_on_the_page() {
    let [input, output] = blocks("llvm")[..] else { panic!("the page shows one input and one output") };
    let printed = checked(input).unwrap();
    assert!(printed.contains(output), "{printed}");
    assert!(!printed.contains("willreturn") && !printed.contains("argmem"), "{printed}");
}

#[test]
fn only_writes_through_the_buffer_are_checked() {
    let printed = checked(
        "define amdgpu_kernel void @k(i32* %buffer, i64 %size, i32** %other) {
           %bytes = bitcast i32* %buffer to i8*
           %byte = getelementptr i8, i8* %bytes, i64 3
           store i8 1, i8* %byte
           %old = atomicrmw add i32* %buffer, i32 1 monotonic
           %value = load i32, i32* %buffer
           store i32* %buffer, i32** %other
           ret void
         }
         define void @helper(i32* %buffer, i64 %size) { store i32 0, i32* %buffer ret void }",
    )
    .unwrap();
    assert_eq!(printed.matches("call void @llvm.trap()").count(), 2, "{printed}");
    assert!(checked("define spir_kernel void @k(i32 %n) { ret void }").is_err());
}
