//! The core as one JavaScript class. Every argument and answer is JSON.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
#[derive(Default)]
pub struct Core(pep9::protocol::Core);

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn store(&self, name: &str, bytes: Option<Vec<u8>>) {
        self.0.store(name, bytes);
    }

    pub fn ask(&self, question: &str) -> String {
        self.0.ask(question)
    }

    pub fn language(&mut self, message: &str) -> Vec<String> {
        self.0.language.handle(message)
    }

    pub fn debug(&mut self, message: &str) -> Vec<String> {
        self.0.debugger.handle(message)
    }

    pub fn desk(&mut self, request: &str) -> Vec<String> {
        vec![self.0.desk.handle(request)]
    }

    pub fn is_busy(&self) -> bool {
        self.0.debugger.is_busy()
    }

    pub fn tick(&mut self) -> Vec<String> {
        self.0.debugger.tick()
    }
}
