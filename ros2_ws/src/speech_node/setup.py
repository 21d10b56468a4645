from glob import glob

from setuptools import setup

setup(
    name="speech_node",
    version="0.1.0",
    packages=["speech_node"],
    package_data={"speech_node": ["words.yaml", "*.npz"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/speech_node"]),
        ("share/speech_node", ["package.xml"]),
        ("share/speech_node/launch", glob("launch/*.launch.*")),
    ],
    maintainer="Upconv maintainers",
    maintainer_email="maintainers@upconv.invalid",
    description="Spoken orders and the stop word, on pocketsphinx.",
    license="Apache-2.0",
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "speech_node = speech_node.executables:speech_node",
            "listen = speech_node.executables:listen",
        ]
    },
)
