from setuptools import find_packages, setup

NAME = "scratch_sim"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["cell/templates/*", "judging/*.j2"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            f"simulator = {NAME}.executables:simulator",
            f"render_people = {NAME}.render_people:main",
            f"paper_behaviour = {NAME}.executables:paper_behaviour",
            f"faults = {NAME}.faults:main",
            f"trials = {NAME}.trials:main",
        ]
    },
)
