#include <fstream>
#include <iterator>
#include <queue>
#include <string>
#include <vector>

int main(int, char **argv) {
    std::ifstream in(argv[1]);
    std::string maze(std::istreambuf_iterator<char>(in), {});
    int size = maze.size(), line = maze.find('\n') + 1;
    std::vector<int> from(size);
    std::queue<int> queue({1});
    for (; !queue.empty(); queue.pop())
        for (int step : {-line, 1, line, -1})
            if (int next = queue.front() + step; next > 1 && next < size && maze[next] == ' ' && !from[next]) {
                from[next] = queue.front();
                queue.push(next);
            }
    for (int at = size - 3; at; at = from[at]) maze[at] = '*';
    std::ofstream(argv[1]) << maze;
}
