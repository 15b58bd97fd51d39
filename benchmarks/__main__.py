"""The comparison with other engines. Each other benchmark runs as its own module."""

from benchmarks import accuracy, speed
from benchmarks.joints import accuracy as joint_accuracy
from benchmarks.joints import speed as joint_speed

speed.main()
accuracy.main()
joint_speed.main()
joint_accuracy.main()
