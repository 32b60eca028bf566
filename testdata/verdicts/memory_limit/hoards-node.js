// expect: memory
const kept = [];
for (let i = 0; i < 2000; i++) kept.push(new Array(1 << 17).fill(i + 0.5));
