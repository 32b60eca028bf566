package referee

import (
	_ "embed"
	"runtime"

	"github.com/mazejudge/mazejudge/store/record"
)

var (
	//go:embed course/Maze.h
	mazeHeader string
	//go:embed course/Main.c
	courseMain string
	//go:embed course/Maze.c
	courseMaze string
	//go:embed course/MazeSolver.h
	courseSolver string
	//go:embed harness/Main.c
	harnessMain string
	//go:embed harness/Maze.c
	harnessMaze string
	//go:embed harness/MazeSystem.h
	harnessSystem string
)

// Harness returns the files to put beside a student's MazeSolver.h. Main.c and
// Maze.c, built with CFlags, make a program for ServeC.
func Harness() []record.File {
	return []record.File{
		{Name: "Main.c", Data: []byte(harnessMain)},
		{Name: "Maze.c", Data: []byte(harnessMaze)},
		{Name: "Maze.h", Data: []byte(mazeHeader)},
		{Name: "MazeSystem.h", Data: []byte(harnessSystem)},
	}
}

// Course returns the starter that students get: four files that build with
// "gcc Main.c Maze.c Maze.h MazeSolver.h" and play a maze file on their own.
func Course() []record.File {
	return []record.File{
		{Name: "Main.c", Data: []byte(courseMain)},
		{Name: "Maze.c", Data: []byte(courseMaze)},
		{Name: "Maze.h", Data: []byte(mazeHeader)},
		{Name: "MazeSolver.h", Data: []byte(courseSolver)},
	}
}

// CFlags returns the flags under which gcc and clang treat old student code as
// the course's compiler did. The harness's Main.c does the rest with pragmas.
func CFlags() []string {
	flags := []string{
		// The course did not optimise, and an optimiser changes the meaning of code
		// that overflows, omits a return or runs off an array.
		"-O0",
		"-std=gnu11",
		"-fgnu89-inline", // Without it, an unoptimised call of an inline function does not link.
		"-w",
		// Clang would keep these names from variables.
		"-fno-builtin-index",
		"-fno-builtin-exit",
	}
	if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		flags = append(flags, "-mcmodel=medium") // Global arrays may then exceed 2 GiB.
	}
	return flags
}
