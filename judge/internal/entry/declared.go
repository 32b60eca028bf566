package entry

// DeclaredSource is the folder, among a version's files, that holds the source
// from which the organiser says a prebuilt entry or a set of answers was made.
const DeclaredSource = ".source/"
