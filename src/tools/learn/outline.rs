//! A course and the progress in it, as data.

use super::Learner;
use crate::host::Host;

/// The lessons of a course.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// Where a teacher's lessons were read from.
    pub path: Option<String>,
    /// In order.
    pub lessons: Vec<LessonOutline>,
    /// The number of the exercise that is open.
    pub open: Option<String>,
}

/// One lesson of an [`Outline`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LessonOutline {
    /// What `]learn` opens it by, such as `14a`.
    pub number: String,
    /// Its title.
    pub title: String,
    /// Each exercise's number and name, and whether it is done.
    pub exercises: Vec<(String, String, bool)>,
}

impl Learner {
    pub fn outline(&mut self, host: &mut dyn Host) -> Outline {
        self.progress.refresh(host);
        let course = &self.course;
        let exercise =
            |place| (course.number(place), course[place].name.clone(), self.is_done(place));
        let lessons = course.lessons.iter().enumerate().map(|(i, lesson)| LessonOutline {
            number: lesson.number.clone(),
            title: lesson.title.clone(),
            exercises: course.places_in(i).map(exercise).collect(),
        });
        let open = self.attempt.as_ref().map(|attempt| course.number(attempt.place));
        Outline { path: course.path.clone(), lessons: lessons.collect(), open }
    }
}
