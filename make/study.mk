# Study files.

PACKAGES_build += libboost-dev libmuparser-dev libtomlplusplus-dev
PACKAGES_test += libopenmpi-dev openmpi-bin
