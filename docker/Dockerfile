# Upconv on ROS 2 Jazzy, with MoveIt, RViz and Gazebo Jetty. Build it from the repository's root; see docs/ros2.md.
FROM ros:jazzy-ros-base
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
ARG DEBIAN_FRONTEND=noninteractive

# rosdep would give Gazebo Harmonic. These repositories keep only their newest versions, so a pin would soon break.
ARG GAZEBO=https://packages.osrfoundation.org
# hadolint ignore=DL3008
RUN curl -fsSL "$GAZEBO/gazebo.gpg" -o /usr/share/keyrings/gazebo.gpg \
    && echo "deb [signed-by=/usr/share/keyrings/gazebo.gpg] $GAZEBO/gazebo/ubuntu-stable noble main" \
        > /etc/apt/sources.list.d/gazebo.list \
    && apt-get update \
    && apt-get install -y --no-install-recommends gz-jetty python3-gz-sim10 mesa-utils python3-hypothesis python3-venv \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/upconv
RUN --mount=type=bind,source=ros2_ws/src,target=/tmp/src \
    apt-get update \
    && rosdep update --rosdistro jazzy \
    && rosdep install -y --from-paths /tmp/src --ignore-src \
    && rm -rf /var/lib/apt/lists/*

# compose.gpu.yaml adds ONNX Runtime for CUDA here.
ARG MORE_PIP_PACKAGES=""
COPY docker/requirements.txt /tmp/requirements.txt
RUN echo "$MORE_PIP_PACKAGES" >> /tmp/requirements.txt \
    && python3 -m venv --system-site-packages /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir -r /tmp/requirements.txt
ENV PYTHONPATH=/opt/venv/lib/python3.12/site-packages

# Ubuntu's own user, given the id of whoever owns ./out on the host.
ARG USER_ID=1000
RUN usermod --uid "$USER_ID" --append --groups audio,video ubuntu && chown ubuntu: /opt/upconv
USER $USER_ID
ENV HOME=/home/ubuntu

COPY --chown=ubuntu:ubuntu . .
RUN . /opt/ros/jazzy/setup.bash \
    && colcon build --base-paths ros2_ws/src \
    && . install/setup.bash \
    && python3 -m scratch_sim.prepare

ENTRYPOINT ["/bin/bash", "-c", "source /opt/upconv/install/setup.bash && exec \"$@\"", "--"]
CMD ["ros2", "launch", "scratch_assist", "demo.launch.py"]
