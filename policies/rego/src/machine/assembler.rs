//! Writes a program for the virtual machine: registers, literals and loops.
//!
//! The machine has no jumps. A guard that fails goes on with the next turn of the innermost loop, or ends the
//! program if there is none. So a loop stays open to the end of its body, which is how Rego backtracks.

use regorus::Value;
use regorus::rvm::instructions::{BuiltinCallParams, GuardMode, LoopMode, LoopStartParams};
use regorus::rvm::program::BuiltinInfo;
use regorus::rvm::{Instruction, Program};

use super::request::{self, Request};
use crate::syntax::{Place, Result};

pub type Register = u8;

/// A request takes its number and at most this many arguments.
const MAX_ARGUMENTS: usize = 7;

pub struct Assembler {
    program: Program,
    requests: Vec<(Request, Place)>,
    /// The first free register. Those below `kept` stay taken when a statement ends.
    free: usize,
    kept: usize,
    most: usize,
    /// The parameters of each loop that is open, and the register of its result.
    loops: Vec<(u16, Register)>,
}

/// What to go back to when an inner body ends.
pub struct Mark {
    free: usize,
    kept: usize,
    loops: usize,
}

/// The registers of a loop.
pub struct Turn {
    pub key: Register,
    pub value: Register,
    /// Whether any turn got to the end, or for `every` whether all did.
    pub result: Register,
}

impl Assembler {
    pub fn new() -> Self {
        let mut program = Program::new();
        for count in 1..=MAX_ARGUMENTS as u16 + 1 {
            program.builtin_info_table.push(BuiltinInfo { name: String::new(), num_args: count });
            program.resolved_builtins.push((request::answer, count as u8));
        }
        Self { program, requests: Vec::new(), free: 0, kept: 0, most: 0, loops: Vec::new() }
    }

    /// A number that is cut off here makes `finish` fail.
    pub fn register(&mut self) -> Register {
        self.free += 1;
        self.most = self.most.max(self.free);
        (self.free - 1) as Register
    }

    pub fn registers_in_use(&self) -> usize {
        self.free
    }

    /// Keeps the registers that are in use to the end of the body.
    pub fn keep(&mut self) {
        self.kept = self.free;
    }

    /// Frees the registers from `first` on, unless they are kept.
    pub fn release_from(&mut self, first: usize) {
        self.free = first.max(self.kept);
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    /// Adds an instruction that writes to a new register.
    pub fn compute(&mut self, instruction: impl FnOnce(Register) -> Instruction) -> Register {
        let dest = self.register();
        self.push(instruction(dest));
        dest
    }

    pub fn literal(&mut self, value: Value) -> u16 {
        self.program.literals.push(value);
        (self.program.literals.len() - 1) as u16
    }

    pub fn load(&mut self, value: Value) -> Register {
        let literal_idx = self.literal(value);
        self.compute(|dest| Instruction::Load { dest, literal_idx })
    }

    pub fn guard(&mut self, register: Register, mode: GuardMode) {
        self.push(Instruction::Guard { register, mode });
    }

    /// The answer is undefined if an argument is.
    pub fn request(&mut self, request: Request, place: Place, arguments: &[Register], dest: Register) {
        let mut args = [0; MAX_ARGUMENTS + 1];
        let first = self.free;
        args[0] = self.load(self.requests.len().into());
        args[1..=arguments.len()].copy_from_slice(arguments);
        self.requests.push((request, place));
        let count = arguments.len() as u8;
        let call = BuiltinCallParams { dest, builtin_index: count.into(), num_args: count + 1, args };
        let calls = &mut self.program.instruction_data.builtin_call_params;
        calls.push(call);
        let params_index = (calls.len() - 1) as u16;
        self.push(Instruction::BuiltinCall { params_index });
        self.release_from(first);
    }

    pub fn open_loop(&mut self, collection: Register, mode: LoopMode) -> Turn {
        let turn = Turn { key: self.register(), value: self.register(), result: self.register() };
        self.keep();
        let loops = &mut self.program.instruction_data.loop_params;
        let params_index = loops.len() as u16;
        loops.push(LoopStartParams {
            mode,
            collection,
            key_reg: turn.key,
            value_reg: turn.value,
            result_reg: turn.result,
            body_start: (self.program.instructions.len() + 1) as u16,
            loop_end: 0,
        });
        self.push(Instruction::LoopStart { params_index });
        self.loops.push((params_index, turn.result));
        turn
    }

    pub fn mark(&self) -> Mark {
        Mark { free: self.free, kept: self.kept, loops: self.loops.len() }
    }

    /// Ends the loops that were opened since `mark`. If `must_hold`, one that finds nothing fails the one around it.
    pub fn close(&mut self, mark: Mark, must_hold: bool) {
        for (params_index, result) in self.loops.split_off(mark.loops).into_iter().rev() {
            let loop_end = (self.program.instructions.len() + 1) as u16;
            let parameters = &mut self.program.instruction_data.loop_params[usize::from(params_index)];
            parameters.loop_end = loop_end;
            let body_start = parameters.body_start;
            self.push(Instruction::LoopNext { body_start, loop_end });
            if must_hold {
                self.guard(result, GuardMode::Condition);
            }
        }
        (self.free, self.kept) = (mark.free, mark.kept);
    }

    pub fn finish(mut self, place: Place) -> Result<(Program, Vec<(Request, Place)>)> {
        let Ok(registers) = Register::try_from(self.most) else {
            return place.mistake("this rule has too many loops inside each other; split it up");
        };
        if self.program.instructions.len().max(self.program.literals.len()) >= Program::MAX_INSTRUCTIONS {
            return place.mistake("this rule is too long; split it up");
        }
        self.program.dispatch_window_size = registers;
        Ok((self.program, self.requests))
    }
}
