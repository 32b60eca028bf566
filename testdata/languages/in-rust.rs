use std::{collections::VecDeque, env, fs};

fn main() -> std::io::Result<()> {
    let path = env::args().nth(1).expect("the maze's path");
    let mut maze = fs::read(&path)?;
    let line = maze.iter().position(|&c| c == b'\n').expect("a first row") + 1;
    let mut from = vec![0; maze.len()];
    let mut queue = VecDeque::from([1usize]);
    while let Some(at) = queue.pop_front() {
        for next in [at.saturating_sub(line), at + 1, at + line, at - 1] {
            if next > 1 && maze.get(next) == Some(&b' ') && from[next] == 0 {
                from[next] = at;
                queue.push_back(next);
            }
        }
    }
    let mut at = maze.len() - 3;
    while at > 0 {
        maze[at] = b'*';
        at = from[at];
    }
    fs::write(path, maze)
}
